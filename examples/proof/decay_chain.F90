! Finding: memory_bandwidth. Array: parent or daughter or a or b.
! Each time step streams two arrays that no cache holds. The cure takes all steps on one block.
program decay_chain
  implicit none
  integer, parameter :: cells = 12000000, substeps = 20
  real(8), allocatable :: parent(:), daughter(:)
  integer :: day, step

  allocate (parent(cells)) ! array
  allocate (daughter(cells)) ! array
  parent = 1
  daughter = 0
  do day = 1, rounds(8)
#ifdef CURED
    block
      integer :: first
      do first = 1, cells, 1500
        do step = 1, substeps
          call decay(1500, parent(first:), daughter(first:))
        end do
      end do
    end block
#else
    do step = 1, substeps
      call decay(cells, parent, daughter)
    end do
#endif
  end do
  print *, daughter(cells/2)
contains
  subroutine decay(n, a, b)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(n), b(n)
    integer :: i
    do i = 1, n ! cause
      b(i) = 0.9995d0*b(i) + 1d-3*a(i) ! cause
      a(i) = 0.999d0*a(i) ! cause
    end do
  end subroutine
#include "rounds.inc"
end program
