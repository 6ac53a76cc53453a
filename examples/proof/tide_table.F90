! Finding: math_library.
! A harbour's tides are summed from their constituents with a complex exponential for each minute.
! The cure turns each constituent's phase by a fixed rotation.
program tide_table
  implicit none
  integer, parameter :: waves = 36, minutes = 1440
  real(8) :: speed(waves), amplitude(waves), level(minutes), total
  integer :: day, k

  speed = [(0.0021d0*(1 + mod(k, 4)) + 1d-5*k, k=1, waves)]
  amplitude = [(1.5d0/k, k=1, waves)]
  total = 0
  do day = 1, rounds(1100)
    call predict(real(mod(day, 365)*minutes, 8))
    total = total + berth_hours()
  end do
  print *, total
contains
  subroutine predict(start)
    real(8), intent(in) :: start
    integer :: minute
#ifdef CURED
    real(8), dimension(waves) :: c, s, turn_c, turn_s, next
    c = amplitude*cos(speed*start)
    s = amplitude*sin(speed*start)
    turn_c = cos(speed)
    turn_s = sin(speed)
    do minute = 1, minutes
      next = c*turn_c - s*turn_s
      s = s*turn_c + c*turn_s
      c = next
      level(minute) = sum(c)
    end do
#else
    complex(8) :: phasor
    integer :: k
    do minute = 1, minutes
      level(minute) = 0
      do k = 1, waves ! cause
        phasor = exp(cmplx(0, speed(k)*(start + minute), 8)) ! cause
        level(minute) = level(minute) + amplitude(k)*real(phasor) ! cause
      end do
    end do
#endif
  end subroutine

  real(8) function berth_hours()
    integer :: ship
    berth_hours = 0
    do ship = 1, 900
      berth_hours = berth_hours + count(level > 0.003d0*ship - 1.5d0)/60d0
    end do
  end function
#include "rounds.inc"
end program
