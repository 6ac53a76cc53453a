module mesh
  real(8), allocatable :: pressure(:)
end module

subroutine gather(words, n)
  integer :: n, i, k
  real(8) :: words(n), total, start, now
  words = 1
  k = 1
  total = 0
  call cpu_time(start)
  now = start
  do while (now < start + 0.08)
    do i = 1, 100000
      k = iand(k + 40503, n - 1)
      total = total + words(k + 1)
    end do
    call cpu_time(now)
  end do
  if (total < 0) print *, total
end subroutine

program fields
  use mesh
  integer, parameter :: n = 2**19
  real(8), allocatable :: work(:)
  allocate(pressure(n)) ! pressure
  allocate(work(n)) ! work
  call gather(pressure, n)
  call gather(work, n)
end program
