! Finding: false_sharing. Array: wear.
! Two threads follow the wear of a wind farm's turbines. They take alternate turbines, and so write
! to the same cache lines. The cure gives each thread one half of the farm.
program turbine_wear
  implicit none
  integer, parameter :: turbines = 1024, gusts = 200
  real(8), allocatable :: wear(:)
  real(8) :: shelter(turbines), gust(gusts), load, total
  integer :: days, day, g, t

  allocate (wear(turbines)) ! array
  wear = 0
  shelter = [(0.7d0 + 0.02d0*mod(t, 13), t=1, turbines)]
  days = rounds(5000)
  total = 0
  do day = 1, days
    gust = [(11 + 6*sin(0.37d0*g + day), g=1, gusts)]
    !$omp parallel num_threads(2) private(g, load)
    do g = 1, gusts
#ifdef CURED
      !$omp do schedule(static, turbines/2)
#else
      !$omp do schedule(static, 1) ! cause
#endif
      do t = 1, turbines ! cause
        load = shelter(t)*gust(g) ! cause
        wear(t) = wear(t) + 1d-9*load**3*(1 + 1d-3*wear(t)) ! cause
      end do
      !$omp end do nowait
    end do
    !$omp end parallel
    total = total + maxval(wear)
  end do
  print *, total
contains
#include "rounds.inc"
end program
