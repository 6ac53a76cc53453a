! Finding: serial_time or serial_or_uneven.
! A star cluster's motion is worked out by two threads, but its potential is worked out by one while
! the other waits. The cure shares that loop too.
module cluster
  implicit none
  integer, parameter :: stars = 1500, probes = 1400
  real(8) :: x(stars), y(stars), pull(stars), potential(probes)
contains
  subroutine move_stars()
    integer :: i
    !$omp parallel do num_threads(2)
    do i = 1, stars
      pull(i) = sum((x(::3) - x(i))/(1 + (x(::3) - x(i))**2 + (y(::3) - y(i))**2))
    end do
    x = x + 1d-6*pull
  end subroutine

  subroutine map_potential()
    real(8) :: depth, place
    integer :: probe, i
#ifdef CURED
    !$omp parallel do num_threads(2) private(depth, place)
#endif
    do probe = 1, probes ! cause
      place = 0.02d0*probe - 14
      depth = 0
      do i = 1, stars ! cause
        depth = depth + 1/sqrt(0.1d0 + (x(i) - place)**2 + y(i)**2) ! cause
      end do
      potential(probe) = depth
    end do
  end subroutine
end module

program star_cluster
  use cluster
  implicit none
  real(8) :: total
  integer :: step, i

  x = [(0.3d0*sqrt(1d0*i)*cos(2.4d0*i), i=1, stars)]
  y = [(0.3d0*sqrt(1d0*i)*sin(2.4d0*i), i=1, stars)]
  total = 0
  do step = 1, rounds(610)
    call move_stars()
    call map_potential() ! cause
    total = total + sum(potential)
  end do
  print *, total
contains
#include "rounds.inc"
end program
