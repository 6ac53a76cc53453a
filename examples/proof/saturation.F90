! Finding: scalar_code.
! A weather model checks each temperature inside its loop, which so stays scalar. The cure checks
! them all first.
program saturation
  implicit none
  integer, parameter :: points = 1500
  real :: temperature(points), humidity(points), excess(points)
  real(8) :: rain
  integer :: step, i

  temperature = [(250 + mod(7*i, 50), i=1, points)]
  humidity = [(30 + mod(i, 9), i=1, points)]
  rain = 0
  do step = 1, rounds(750000)
    i = 1 + mod(step, points)
    call condense(points, temperature, humidity, excess)
    rain = rain + excess(i)
    humidity(i) = humidity(i) + 1e-3
  end do
  print *, rain
contains
  subroutine condense(n, t, q, dq)
    integer, intent(in) :: n
    real, intent(in) :: t(n), q(n)
    real, intent(out) :: dq(n)
    real :: c, es
    integer :: i
#ifdef CURED
    if (count(t < 150) > 0) error stop 'temperature out of range'
#endif
    do i = 1, n ! cause
#ifndef CURED
      if (t(i) < 150) error stop 'temperature out of range' ! cause
#endif
      c = t(i) - 273.15 ! cause
      es = 6.11 + c*(0.444 + c*(1.43e-2 + c*(2.65e-4 + c*(3.03e-6 + c*2.03e-8)))) ! cause
      dq(i) = 0.5*(q(i) - 0.622*es) ! cause
    end do
  end subroutine
#include "rounds.inc"
end program
