! Finding: scalar_code.
! A check for negative snow, which never fires, gives the melting loop a second exit and keeps it
! scalar. The cure checks after the loop.
module snowpack
  implicit none
  integer, parameter :: slopes = 1200
  real :: snow(slopes), height(slopes), sunlight(slopes), runoff(slopes)
contains
  subroutine melt(air, fall)
    real, intent(in) :: air, fall
    real :: warmth
    integer :: i
    do i = 1, slopes ! cause
      warmth = air - 0.0065*height(i) + 2.1*sunlight(i) ! cause
      runoff(i) = snow(i)*(0.01 + 1e-4*warmth*warmth) ! cause
      snow(i) = snow(i) - runoff(i) + fall*(1 + 2e-4*height(i)) ! cause
#ifndef CURED
      if (snow(i) < 0) error stop 'negative snow' ! cause
#endif
    end do
#ifdef CURED
    if (count(snow < 0) > 0) error stop 'negative snow'
#endif
  end subroutine

  real function river_flow()
    integer :: i
    river_flow = 0
    do i = 1, slopes, 3
      river_flow = 0.99*river_flow + runoff(i)
    end do
  end function
end module

program snow_melt
  use snowpack
  implicit none
  real(8) :: total
  integer :: hour, i

  height = [(900 + 1.5*i, i=1, slopes)]
  sunlight = [(0.5 + 0.5*cos(0.05*i), i=1, slopes)]
  snow = 1
  total = 0
  do hour = 1, rounds(700000)
    call melt(4 + 0.5*mod(hour, 24), 0.002*mod(hour, 11))
    total = total + river_flow()
  end do
  print *, total
contains
#include "rounds.inc"
end program
