! Finding: cache_thrashing. Array: members.
! Twelve forecasts are blended at once, and lie a power of two apart, so they share cache sets. The
! cure pads the leading dimension.
module blending
  implicit none
  integer, parameter :: points = 4096
#ifdef CURED
  integer, parameter :: pitch = points + 80
#else
  integer, parameter :: pitch = points
#endif
contains
  subroutine blend(m, w)
    real, intent(inout) :: m(pitch, 13)
    real, intent(in) :: w(4)
    integer :: i
    do i = 1, points ! cause
      m(i, 13) = w(1)*(m(i, 1) + m(i, 2) + m(i, 3)) + w(2)*(m(i, 4) + m(i, 5) + m(i, 6)) & ! cause
                 + w(3)*(m(i, 7) + m(i, 8) + m(i, 9)) + w(4)*(m(i, 10) + m(i, 11) + m(i, 12)) ! cause
    end do
  end subroutine

  integer function frosts(field, limit)
    real, intent(in) :: field(points), limit
    frosts = count(field < limit)
  end function
end module

program weather_ensemble
  use blending
  implicit none
  real, allocatable :: members(:, :)
  real :: weights(4)
  integer(8) :: total
  integer :: trial, i, k

  allocate (members(pitch, 13)) ! array
  do k = 1, 13
    members(:, k) = [(2 + 5*sin(0.01*i + 0.1*k), i=1, pitch)]
  end do
  total = 0
  do trial = 1, rounds(160000)
    weights = [1 + mod(trial, 3), 2, 1 + mod(trial, 5), 3]
    call blend(members, weights/(3*sum(weights)))
    do k = 0, 3
      total = total + frosts(members(:, 13), -0.5*k)
    end do
  end do
  print *, total
contains
#include "rounds.inc"
end program
