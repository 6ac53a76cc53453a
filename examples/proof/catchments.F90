! Finding: store_forwarding.
! Neighbouring cells add their rain to the same basin, so each sum waits for the last one's store.
! The cure sums each run of cells in a register.
program catchments
  implicit none
  integer, parameter :: cells = 12000, basins = 20
  real(8), allocatable :: rain(:), area(:), runoff(:)
  integer, allocatable :: basin(:)
  integer :: hour, i

  allocate (rain(cells), area(cells), basin(cells), runoff(basins))
  basin = [(1 + (i - 1)*basins/cells, i=1, cells)]
  area = [(1 + 1d-2*mod(i, 13), i=1, cells)]
  rain = 0.1d0
  runoff = 0
  do hour = 1, rounds(33000)
    rain(1 + mod(37*hour, cells)) = 1d-2*mod(hour, 30)
    call collect(runoff)
  end do
  print *, sum(runoff)
contains
  subroutine collect(total)
    real(8), intent(inout) :: total(basins)
    integer :: i
#ifdef CURED
    real(8) :: run
    i = 1
    do while (i <= cells)
      associate (b => basin(i) + 0)
        run = 0
        do while (i <= cells)
          if (basin(i) /= b) exit
          run = run + rain(i)*area(i)
          i = i + 1
        end do
        total(b) = total(b) + run
      end associate
    end do
#else
    do i = 1, cells ! cause
      total(basin(i)) = total(basin(i)) + rain(i)*area(i) ! cause
    end do
#endif
  end subroutine
#include "rounds.inc"
end program
