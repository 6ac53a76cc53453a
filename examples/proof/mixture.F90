! Finding: divisions.
! A combustion code divides by the same molar masses in each cell. The cure multiplies by their
! reciprocals.
program mixture
  implicit none
  integer, parameter :: cells = 500
  real(8) :: fuel(cells), oxygen(cells), nitrogen(cells), moles(cells), mass(3), total
  integer :: step, i

  fuel = [(1d-4*i, i=1, cells)]
  oxygen = 0.2d0
  nitrogen = 1 - fuel - oxygen
  total = 0
  do step = 1, rounds(2400000)
    mass = [16d0 + mod(step, 3), 32d0 + 1d-9*step, 28d0 + 1d-9*step]
    call count_moles(mass)
    total = total + moles(1 + mod(step, cells))
  end do
  print *, total
contains
  subroutine count_moles(w)
    real(8), intent(in) :: w(3)
    integer :: i
#ifdef CURED
    real(8) :: r(3)
    r = 1/w
    do i = 1, cells
      moles(i) = fuel(i)*r(1) + oxygen(i)*r(2) + nitrogen(i)*r(3)
    end do
#else
    do i = 1, cells ! cause
      moles(i) = fuel(i)/w(1) + oxygen(i)/w(2) + nitrogen(i)/w(3) ! cause
    end do
#endif
  end subroutine
#include "rounds.inc"
end program
