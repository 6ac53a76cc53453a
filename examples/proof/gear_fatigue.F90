! Finding: false_sharing. Array: damage.
! Two threads add up the wear of two gearboxes in a table whose first index is the thread. The cure
! makes it the last index, and leaves a gap.
program gear_fatigue
  implicit none
  integer, parameter :: teeth = 23, impacts = 3000
  real(8), allocatable :: damage(:, :)
  real(8) :: torque(impacts)
  integer :: tooth(impacts), hours, hour, box, i

#ifdef CURED
  allocate (damage(teeth + 32, 2))
#define OF_BOX(b) damage(:teeth, b)
#else
  allocate (damage(2, teeth)) ! array
#define OF_BOX(b) damage(b, :)
#endif
  damage = 0
  torque = [(1 + 0.5d0*sin(0.37d0*i), i=1, impacts)]
  tooth = [(1 + mod(7*i, teeth), i=1, impacts)]
  hours = rounds(16000)
  !$omp parallel do num_threads(2) private(hour)
  do box = 1, 2
    do hour = 1, hours
      call wear(OF_BOX(box), 1d-6*(box + mod(hour, 24)))
    end do
  end do
  print *, sum(damage)
contains
  subroutine wear(worn, rate)
    real(8), intent(inout) :: worn(:)
    real(8), intent(in) :: rate
    integer :: i
    do i = 1, impacts ! cause
      worn(tooth(i)) = worn(tooth(i)) + rate*torque(i)**3 ! cause
    end do
  end subroutine
#include "rounds.inc"
end program
