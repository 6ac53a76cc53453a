! Finding: memory_latency or cache_latency or gather_scatter. Array: section.
! Neutrons look up a large table of cross sections by their energy group, in no order. The cure
! sorts the neutrons by group, once.
module transport
  implicit none
  integer, parameter :: groups = 1500000, neutrons = 2000000
contains
  subroutine attenuate(section, group, weight, path)
    real, intent(in) :: section(2, groups), path
    integer, intent(in) :: group(neutrons)
    real, intent(inout) :: weight(neutrons)
    integer :: n
    do n = 1, neutrons ! cause
      weight(n) = weight(n)*(1 - path*section(1, group(n))) + section(2, group(n)) ! cause
    end do
  end subroutine

  real(8) function flux(weight)
    real, intent(in) :: weight(neutrons)
    flux = sum(real(weight, 8))
  end function

  subroutine sort_by_group(group)
    integer, intent(inout) :: group(neutrons)
    integer, allocatable :: members(:)
    integer :: n, g
    allocate (members(groups), source=0)
    do n = 1, neutrons
      members(group(n)) = members(group(n)) + 1
    end do
    n = 0
    do g = 1, groups
      group(n + 1:n + members(g)) = g
      n = n + members(g)
    end do
  end subroutine
end module

program neutron_tracks
  use transport
  implicit none
  real, allocatable :: section(:, :), weight(:)
  integer, allocatable :: group(:)
  integer(8) :: seed
  real(8) :: total
  integer :: flight, i

  allocate (section(2, groups)) ! array
  allocate (group(neutrons), weight(neutrons))
  do i = 1, groups
    section(:, i) = [0.1 + 1e-3*mod(i, 300), 1e-3*(1 + mod(i, 7))]
  end do
  seed = 7
  do i = 1, neutrons
    seed = mod(48271*seed, 2147483647_8)
    group(i) = 1 + int(mod(seed, int(groups, 8)))
  end do
  weight = 1
#ifdef CURED
  call sort_by_group(group)
#endif
  total = 0
  do flight = 1, rounds(150)
    call attenuate(section, group, weight, 0.2 + 0.05*mod(flight, 9))
    total = total + flux(weight)
  end do
  print *, total
contains
#include "rounds.inc"
end program
