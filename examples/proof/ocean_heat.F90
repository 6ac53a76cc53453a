! Finding: strided_access. Array: temperature or t.
! An ocean model sums heat down each water column, the last index. The cure goes level by level.
program ocean_heat
  implicit none
  integer, parameter :: nx = 362, ny = 291, nz = 75
  real(8), allocatable :: temperature(:, :, :), heat(:, :), thickness(:)
  real(8) :: total
  integer :: step, k

  allocate (temperature(nx, ny, nz)) ! array
  allocate (heat(nx, ny), thickness(nz))
  do k = 1, nz
    thickness(k) = 1 + 0.5d0*k
    temperature(:, :, k) = 25 - 0.3d0*k
  end do
  total = 0
  do step = 1, rounds(40)
    temperature(:, :, 1) = temperature(:, :, 1) + 1d-3
    call heat_content(temperature, thickness, heat)
    total = total + heat(1 + mod(step, nx), ny/2)
  end do
  print *, total
contains
  subroutine heat_content(t, dz, content)
    real(8), intent(in) :: t(:, :, :), dz(:)
    real(8), intent(out) :: content(:, :)
    integer :: i, j, k
#ifdef CURED
    content = 0
    do k = 1, nz
      do j = 1, ny
        do i = 1, nx
          content(i, j) = content(i, j) + t(i, j, k)*dz(k)
        end do
      end do
    end do
#else
    real(8) :: column
    do i = 1, nx
      do j = 1, ny
        column = 0
        do k = 1, nz ! cause
          column = column + t(i, j, k)*dz(k) ! cause
        end do
        content(i, j) = column
      end do
    end do
#endif
  end subroutine
#include "rounds.inc"
end program
