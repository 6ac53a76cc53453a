! Finding: memory_bandwidth. Array: state.
! A quantum simulator applies a layer of gates to its low qubits, and streams the whole state from
! memory for each gate. The cure applies the whole layer to one block while it is in the cache.
module register
  implicit none
  integer, parameter :: amplitudes = 2**24, lowest = 5, highest = 10
contains
  subroutine rotate(state, span, pairs, angle)
    integer, intent(in) :: span, pairs
    real(8), intent(inout) :: state(span, 2, pairs)
    real(8), intent(in) :: angle
    real(8) :: c, s, zero, one
    integer :: i, pair
    c = cos(angle)
    s = sin(angle)
    do pair = 1, pairs ! cause
      do i = 1, span ! cause
        zero = state(i, 1, pair) ! cause
        one = state(i, 2, pair) ! cause
        state(i, 1, pair) = c*zero - s*one ! cause
        state(i, 2, pair) = s*zero + c*one ! cause
      end do
    end do
  end subroutine

  subroutine layer(state, length, angle)
    integer, intent(in) :: length
    real(8), intent(inout) :: state(length)
    real(8), intent(in) :: angle
    integer :: qubit
    do qubit = lowest, highest
      call rotate(state, 2**qubit, length/2**(qubit + 1), angle*qubit)
    end do
  end subroutine
end module

program quantum_gates
  use register
  implicit none
  real(8), allocatable :: state(:)
  integer :: depth, i

  allocate (state(amplitudes)) ! array
  do i = 1, amplitudes
    state(i) = 1d-7*(1 + iand(i, 4095))
  end do
  do depth = 1, rounds(28)
#ifdef CURED
    do i = 1, amplitudes, 2048
      call layer(state(i:i + 2047), 2048, 0.01d0*depth)
    end do
#else
    call layer(state, amplitudes, 0.01d0*depth)
#endif
  end do
  print *, sum(state(:amplitudes/4096)**2) + sum(state(1::2048)**2)
contains
#include "rounds.inc"
end program
