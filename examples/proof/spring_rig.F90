! Finding: call_overhead.
! A mattress model asks a type-bound function for the force of each spring. The cure gives the type
! a routine that takes all the springs at once.
module springs
  implicit none
  type :: coil
    real(8) :: stiffness = 40
  contains
    procedure :: force
    procedure :: forces
  end type
  type, extends(coil) :: pocket_coil
    real(8) :: preload = 0.5d0
  contains
    procedure :: force => pocket_force
    procedure :: forces => pocket_forces
  end type
contains
  real(8) function force(self, squeeze) ! cause
    class(coil), intent(in) :: self
    real(8), intent(in) :: squeeze
    force = self%stiffness*squeeze ! cause
  end function ! cause

  real(8) function pocket_force(self, squeeze) ! cause
    class(pocket_coil), intent(in) :: self
    real(8), intent(in) :: squeeze
    pocket_force = self%stiffness*squeeze + self%preload ! cause
  end function ! cause

  subroutine forces(self, n, squeeze, push)
    class(coil), intent(in) :: self
    integer, intent(in) :: n
    real(8), intent(in) :: squeeze(n)
    real(8), intent(out) :: push(n)
    push = self%stiffness*squeeze
  end subroutine

  subroutine pocket_forces(self, n, squeeze, push)
    class(pocket_coil), intent(in) :: self
    integer, intent(in) :: n
    real(8), intent(in) :: squeeze(n)
    real(8), intent(out) :: push(n)
    push = self%stiffness*squeeze + self%preload
  end subroutine

  subroutine load_springs(model, n, squeeze, push)
    class(coil), intent(in) :: model
    integer, intent(in) :: n
    real(8), intent(in) :: squeeze(n)
    real(8), intent(out) :: push(n)
#ifdef CURED
    call model%forces(n, squeeze, push)
#else
    integer :: i
    do i = 1, n ! cause
      push(i) = model%force(squeeze(i)) ! cause
    end do
#endif
  end subroutine
end module

program spring_rig
  use springs
  implicit none
  integer, parameter :: n = 800
  type :: zone
    class(coil), allocatable :: model
  end type
  type(zone) :: zones(2)
  real(8) :: squeeze(n), speed(n), push(n), weight(n), total
  integer :: step, i

  allocate (coil :: zones(1)%model)
  allocate (pocket_coil :: zones(2)%model)
  weight = [(2 + sin(0.004d0*i), i=1, n)]
  squeeze = 0
  speed = 0
  total = 0
  do step = 1, rounds(750000)
    call load_springs(zones(1 + mod(step/500, 2))%model, n, squeeze, push)
    speed = 0.99d0*speed + 0.01d0*(weight - push)
    squeeze = squeeze + 0.01d0*speed
    total = total + squeeze(1 + mod(step, n))
  end do
  print *, total
contains
#include "rounds.inc"
end program
