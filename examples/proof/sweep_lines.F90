! Finding: cache_thrashing. Array: plane or a.
! A spectral solver copies out each row of a plane whose columns are 4 KiB long. The cure pads them.
program sweep_lines
  implicit none
  integer, parameter :: nx = 512, ny = 96
#ifdef CURED
  integer, parameter :: leading = nx + 8
#else
  integer, parameter :: leading = nx
#endif
  real(8), allocatable :: plane(:, :)
  real(8) :: line(ny), window(ny), total
  integer :: step, i, j

  allocate (plane(leading, ny)) ! array
  do j = 1, ny
    window(j) = sin(3.14159d0*j/ny)
    plane(:, j) = 1d0/j
  end do
  total = 0
  do step = 1, rounds(9000)
    do i = 1, nx
      call load_line(plane, i, line)
      total = total + line(1 + mod(i + step, ny))
    end do
    plane(1 + mod(step, nx), 1) = 1d-3*step
  end do
  print *, total
contains
  subroutine load_line(a, row, work)
    real(8), intent(in) :: a(:, :)
    integer, intent(in) :: row
    real(8), intent(out) :: work(:)
    integer :: j
    do j = 1, size(work) ! cause
      work(j) = a(row, j)*window(j) ! cause
    end do
  end subroutine
#include "rounds.inc"
end program
