! Finding: strided_access. Array: salt.
! A lagoon's salt is concentrated by the sun, with the last index in the inner loop. The cure swaps
! the loops.
module lagoon
  implicit none
  real, allocatable :: salt(:, :), sun(:), inlet(:)
contains
  subroutine evaporate(heat)
    real, intent(in) :: heat
    integer :: i, j
#ifdef CURED
    do j = 1, size(salt, 2)
      do i = 1, size(salt, 1)
        salt(i, j) = 0.9*salt(i, j) + heat*sun(j) + 0.1*inlet(i)
      end do
    end do
#else
    do i = 1, size(salt, 1)
      do j = 1, size(salt, 2) ! cause
        salt(i, j) = 0.9*salt(i, j) + heat*sun(j) + 0.1*inlet(i) ! cause
      end do
    end do
#endif
  end subroutine

  real(8) function harvest()
    integer :: j
    harvest = 0
    do j = 1, size(salt, 2)
      harvest = harvest + sum(max(salt(:, j) - 30, 0.0))
    end do
  end function
end module

program salt_lagoon
  use lagoon
  implicit none
  integer, parameter :: nx = 1300, ny = 2700
  real(8) :: total
  integer :: day, i

  allocate (salt(nx, ny)) ! array
  salt = 35
  sun = [(0.6 + 0.3*sin(0.01*i), i=1, ny)]
  inlet = [(33 + 0.002*i, i=1, nx)]
  total = 0
  do day = 1, rounds(80)
    call evaporate(0.5 + 0.01*mod(day, 30))
    total = total + harvest()
  end do
  print *, total
contains
#include "rounds.inc"
end program
