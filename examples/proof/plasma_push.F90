! Finding: memory_latency or cache_latency or gather_scatter. Array: field or e.
! A particle-in-cell code reads the field at particles in no order. The cure keeps them by cell.
program plasma_push
  implicit none
  integer, parameter :: cells = 12000000, particles = 3000000
  real(8), allocatable :: field(:), velocity(:)
  integer, allocatable :: cell(:)
  integer :: step, i

  allocate (field(cells + 1)) ! array
  allocate (velocity(particles), cell(particles))
  do i = 1, cells + 1
    field(i) = 1d-3*mod(i, 101)
  end do
  call load_particles()
  do step = 1, rounds(45)
    call accelerate(field, cell, velocity, 1d-2)
  end do
  print *, sum(velocity)
contains
  subroutine load_particles()
    integer :: p
    velocity = 0
    do p = 1, particles
      cell(p) = 4*p - 2
    end do
#ifndef CURED
    block
      real :: r
      integer :: q
      do p = particles, 2, -1
        call random_number(r)
        q = 1 + int(r*(p - 1))
        cell([p, q]) = cell([q, p])
      end do
    end block
#endif
  end subroutine

  subroutine accelerate(e, at, v, dt)
    real(8), intent(in) :: e(:), dt
    integer, intent(in) :: at(:)
    real(8), intent(inout) :: v(:)
    integer :: p
    do p = 1, size(v) ! cause
      v(p) = v(p) + dt*(e(at(p)) + e(at(p) + 1))/2 ! cause
    end do
  end subroutine
#include "rounds.inc"
end program
