! Finding: dependency_chain or recurrence.
! A land model solves a bidiagonal system in each soil column, where a layer needs the one above.
! The cure solves several columns side by side.
program soil_columns
  implicit none
  integer, parameter :: layers = 900, columns = 24
#ifdef CURED
  integer, parameter :: together = 4
#else
  integer, parameter :: together = 1
#endif
  real(8), allocatable :: source(:, :), water(:, :)
  real(8) :: lower(layers), pivot(layers), drained
  integer :: step, c, k

  allocate (source(layers, columns), water(layers, columns))
  lower = [(-0.4d0 - 1d-4*k, k=1, layers)]
  pivot = 0.9d0
  source = 1d-2
  drained = 0
  do step = 1, rounds(30000)
    source(layers - 3, 1 + mod(step, columns)) = 1d-3*mod(step, 17)
    do c = 1, columns, together
      call percolate(source(:, c:), water(:, c:))
    end do
    drained = drained + sum(water(layers, :))
  end do
  print *, drained
contains
  subroutine percolate(b, x)
    real(8), intent(in) :: b(layers, together)
    real(8), intent(out) :: x(layers, together)
    real(8) :: above(together)
    integer :: k
    above = 0
    do k = 1, layers ! cause
      above = (b(k, :) - lower(k)*above)*pivot(k) ! cause
      x(k, :) = above ! cause
    end do
  end subroutine
#include "rounds.inc"
end program
