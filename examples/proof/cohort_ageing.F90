! Finding: strided_access. Array: people.
! A population projection runs along the second index of its table in the inner loop. The cure swaps
! the loops.
program cohort_ageing
  implicit none
  integer, parameter :: districts = 9001, groups = 330
  real(8), allocatable :: people(:, :)
  real(8) :: survival(groups), arrivals(districts), total
  integer :: year, g

  allocate (people(districts, groups)) ! array
  people = 100
  survival = [(0.999d0 - 1d-4*g, g=1, groups)]
  total = 0
  do year = 1, rounds(650)
    call forecast_migration(arrivals, year)
    call advance(people, survival, arrivals)
    total = total + people(1 + mod(37*year, districts), 1 + mod(year, groups))
  end do
  print *, total
contains
  subroutine advance(table, kept, added)
    real(8), intent(inout) :: table(:, :)
    real(8), intent(in) :: kept(:), added(:)
    integer :: d, g
#ifdef CURED
    do g = 1, size(table, 2)
      do d = 1, size(table, 1)
        table(d, g) = table(d, g)*kept(g) + added(d)
      end do
    end do
#else
    do d = 1, size(table, 1)
      do g = 1, size(table, 2) ! cause
        table(d, g) = table(d, g)*kept(g) + added(d) ! cause
      end do
    end do
#endif
  end subroutine

  subroutine forecast_migration(added, when)
    real(8), intent(out) :: added(districts)
    integer, intent(in) :: when
    integer :: d, month
    added = [(0.1d0 + 1d-5*d + 1d-6*mod(when, 50), d=1, districts)]
    do month = 1, 400
      added = 2.8d0*added*(1 - added)
    end do
  end subroutine
#include "rounds.inc"
end program
