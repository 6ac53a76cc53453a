! Finding: serial_time or serial_or_uneven.
! A solar tower's flux is summed by two threads, but the mirrors' shading is left to one. The cure
! shares that loop too.
program mirror_field
  implicit none
  integer, parameter :: mirrors = 16000, panels = 14000
  real :: x(mirrors), y(mirrors), lit(mirrors), flux(panels)
  real(8) :: total
  integer :: instant, i

  x = [(3*sqrt(real(i))*cos(2.39996*i), i=1, mirrors)]
  y = [(3*sqrt(real(i))*sin(2.39996*i), i=1, mirrors)]
  total = 0
  do instant = 1, rounds(24)
    call shade(cos(0.01*instant), sin(0.01*instant))
    call gather_flux()
    total = total + sum(flux)
  end do
  print *, total
contains
  subroutine shade(east, north)
    real, intent(in) :: east, north
    real :: along, across
    integer :: i, j, blockers
#ifdef CURED
    !$omp parallel do num_threads(2) private(j, along, across, blockers)
#endif
    do i = 1, mirrors ! cause
      blockers = 0
      do j = 1, mirrors ! cause
        along = (x(j) - x(i))*east + (y(j) - y(i))*north ! cause
        across = (x(j) - x(i))*north - (y(j) - y(i))*east ! cause
        blockers = blockers + merge(1, 0, (along - 10)**2 + 16*across**2 < 81) ! cause
      end do
      lit(i) = 1/(1 + 0.2*blockers)
    end do
  end subroutine

  subroutine gather_flux()
    real :: heat
    integer :: p, i
    !$omp parallel do num_threads(2) private(i, heat)
    do p = 1, panels
      heat = 0
      !$omp simd reduction(+:heat)
      do i = 1, mirrors
        heat = heat + lit(i)/(50 + (x(i) - 0.0006*p)**2 + y(i)**2)
      end do
      flux(p) = heat
    end do
  end subroutine
#include "rounds.inc"
end program
