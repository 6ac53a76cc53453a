! Finding: memory_bandwidth. Array: charge or current.
! A fleet's battery cells are stepped through arrays far larger than the cache, in more precision
! than the model has. The cure stores them in single precision.
program battery_pack
  implicit none
#ifdef CURED
  integer, parameter :: wp = 4
#else
  integer, parameter :: wp = 8
#endif
  integer, parameter :: cells = 9000000, chargers = 3000
  real(wp), allocatable :: charge(:), current(:)
  real(8) :: load(chargers), total
  integer :: minute, i

  allocate (charge(cells), current(cells)) ! array
  do i = 1, cells
    charge(i) = 0.5_wp
    current(i) = 0.001_wp*iand(i, 63)
  end do
  load = [(1d-4*i, i=1, chargers)]
  total = 0
  do minute = 1, rounds(200)
    call balance_grid(load)
    call step(charge, current, real(load(chargers/2), wp))
    total = total + charge(1 + mod(7919*mod(minute, 1000), cells))
  end do
  print *, total
contains
  subroutine step(q, amps, supply)
    real(wp), intent(inout) :: q(cells)
    real(wp), intent(in) :: amps(cells), supply
    integer :: i
    do i = 1, cells ! cause
      q(i) = 0.98_wp*q(i) + supply*amps(i) ! cause
    end do
  end subroutine

  subroutine balance_grid(x)
    real(8), intent(inout) :: x(chargers)
    real(8) :: mean(2:chargers - 1)
    integer :: pass
    do pass = 1, 1200
      mean = 0.5d0*(x(:chargers - 2) + x(3:))
      x(2:chargers - 1) = 0.5d0*(x(2:chargers - 1) + mean)
    end do
  end subroutine
#include "rounds.inc"
end program
