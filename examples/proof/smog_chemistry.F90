! Finding: cache_thrashing. Array: gas.
! Twelve gases react in each cell of a city's air. Each has a column of 4096 numbers, so a cell's
! values all fall into one cache set. The cure pads the columns.
module smog
  implicit none
  integer, parameter :: cells = 4096, gases = 12
#ifdef CURED
  integer, parameter :: pitch = cells + 24
#else
  integer, parameter :: pitch = cells
#endif
contains
  subroutine react(gas, light)
    real(8), intent(inout) :: gas(pitch, gases)
    real(8), intent(in) :: light
    real(8) :: made, lost
    integer :: i, k
    do i = 1, cells ! cause
      made = light ! cause
      do k = 1, gases ! cause
        lost = (0.02d0 + 0.01d0*k)*gas(i, k) ! cause
        gas(i, k) = gas(i, k) + made - lost ! cause
        made = lost ! cause
      end do
    end do
  end subroutine

  real(8) function exposure(ozone, people)
    real(8), intent(in) :: ozone(cells), people(cells)
    exposure = dot_product(ozone, people)
  end function
end module

program smog_chemistry
  use smog
  implicit none
  real(8), allocatable :: gas(:, :)
  real(8) :: people(cells), dose
  integer :: minute, i

  allocate (gas(pitch, gases)) ! array
  gas = 1
  gas(:cells, 1) = [(1 + mod(i, 17), i=1, cells)]
  people = [(mod(i, 64), i=1, cells)]
  dose = 0
  do minute = 1, rounds(17000)
    call react(gas, 0.1d0 + 1d-3*mod(minute, 720))
    do i = 3, gases, 3
      dose = dose + exposure(gas(:cells, i), people)
    end do
  end do
  print *, dose
contains
#include "rounds.inc"
end program
