! Finding: memory_latency or cache_latency or gather_scatter. Array: exposure.
! An insurer looks up each policy's grid cell, in the order in which they were sold. The cure sorts
! the policies by region once.
program storm_losses
  implicit none
  integer, parameter :: cells = 16000000, policies = 3000000
  real, allocatable :: exposure(:), insured(:)
  integer, allocatable :: cell(:)
  integer(8) :: seed
  real(8) :: total
  integer :: storm, i

  allocate (exposure(cells)) ! array
  allocate (cell(policies), insured(policies))
  do i = 1, cells
    exposure(i) = 0.001*iand(i, 1023)
  end do
  seed = 1
  do i = 1, policies
    seed = mod(seed*48271, 2147483647_8)
    cell(i) = 1 + int(mod(seed, int(cells, 8)))
    insured(i) = 1 + iand(i, 7)
  end do
#ifdef CURED
  call sort_by_region()
#endif
  total = 0
  do storm = 1, rounds(50)
    total = total + loss(0.1 + 0.01*mod(storm, 40))
  end do
  print *, total
contains
  real(8) function loss(excess)
    real, intent(in) :: excess
    integer :: p
    loss = 0
    do p = 1, policies ! cause
      loss = loss + insured(p)*max(exposure(cell(p)) - excess, 0.0) ! cause
    end do
  end function

#ifdef CURED
  subroutine sort_by_region()
    integer, parameter :: region = 512
    integer, allocatable :: next(:), old_cell(:)
    real, allocatable :: old_insured(:)
    integer :: p, r
    allocate (next(0:cells/region + 1), source=0)
    allocate (old_cell, source=cell)
    allocate (old_insured, source=insured)
    do p = 1, policies
      next(cell(p)/region + 1) = next(cell(p)/region + 1) + 1
    end do
    do r = 1, ubound(next, 1)
      next(r) = next(r) + next(r - 1)
    end do
    do p = 1, policies
      r = old_cell(p)/region
      next(r) = next(r) + 1
      cell(next(r)) = old_cell(p)
      insured(next(r)) = old_insured(p)
    end do
  end subroutine
#endif
#include "rounds.inc"
end program
