! Finding: dependency_chain.
! Light passes a stack of thin layers, and the wave in each waits for the one before. The cure takes
! all the colours through the stack side by side.
module coating
  implicit none
  integer, parameter :: layers = 900, colours = 24
contains
#ifdef CURED
  function passed(thickness, number)
    real(8), intent(in) :: thickness(layers), number(colours)
    real(8), dimension(colours) :: passed, field, slope
    integer :: k
    field = 1
    slope = 0
    do k = 1, layers
      slope = slope - (thickness(k)*number)*field
      field = field + thickness(k)*slope
    end do
    passed = 1/(1 + field**2 + slope**2)
  end function
#else
  real(8) function passed(thickness, number)
    real(8), intent(in) :: thickness(layers), number
    real(8) :: field, slope
    integer :: k
    field = 1
    slope = 0
    do k = 1, layers ! cause
      slope = slope - (thickness(k)*number)*field ! cause
      field = field + thickness(k)*slope ! cause
    end do
    passed = 1/(1 + field**2 + slope**2)
  end function
#endif
end module

program lens_coating
  use coating
  implicit none
  real(8) :: thickness(layers), number(colours), merit
  integer :: design, i

  number = [(1 + 0.05d0*i, i=1, colours)]
  merit = 0
  do design = 1, rounds(100000)
    do i = 1, layers
      thickness(i) = 0.02d0 + 0.004d0*sin(1d-4*mod(design, 997)*i)
    end do
#ifdef CURED
    merit = merit + sum(passed(thickness, number))
#else
    do i = 1, colours
      merit = merit + passed(thickness, number(i))
    end do
#endif
  end do
  print *, merit
contains
#include "rounds.inc"
end program
