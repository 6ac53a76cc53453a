! Finding: serial_time or serial_or_uneven.
! The forces are found on two threads, but the energy on one. The cure shares that out too.
program star_cluster
  implicit none
  integer, parameter :: stars = 3000
  real(8) :: x(stars), y(stars), pull(stars), energy
  integer :: step, i

  x = [(sin(1d0*i), i=1, stars)]
  y = [(cos(3d0*i), i=1, stars)]
  energy = 0
  do step = 1, rounds(80)
    call find_forces()
    x = x + 1d-9*pull
    energy = energy + potential()
  end do
  print *, energy
contains
  subroutine find_forces()
    integer :: i
    !$omp parallel do num_threads(2)
    do i = 1, stars
      pull(i) = sum((x(1:600) - x(i))/((x(1:600) - x(i))**2 + (y(1:600) - y(i))**2 + 1d-2))
    end do
  end subroutine

  real(8) function potential()
    real(8) :: total
    integer :: i, j
    total = 0
#ifdef CURED
    !$omp parallel do num_threads(2) reduction(+:total)
#endif
    do i = 1, stars ! cause
      do j = 1, stars ! cause
        total = total - 1/sqrt((x(j) - x(i))**2 + (y(j) - y(i))**2 + 1d-2) ! cause
      end do
    end do
    potential = total
  end function
#include "rounds.inc"
end program
