! Finding: math_library.
! The flow over each weir of a sewer goes as the head to the power 1.5, which calls pow. The cure
! multiplies the head by its square root.
module sewer
  implicit none
  integer, parameter :: weirs = 2000
  real(8) :: head(weirs), crest(weirs), overflow(weirs), roofs(weirs)
contains
  subroutine spill()
    integer :: i
    do i = 1, weirs ! cause
#ifdef CURED
      overflow(i) = 1.7d0*crest(i)*head(i)*sqrt(head(i))
#else
      overflow(i) = 1.7d0*crest(i)*head(i)**1.5d0 ! cause
#endif
    end do
  end subroutine

  subroutine route(rain, outfall)
    real(8), intent(in) :: rain
    real(8), intent(out) :: outfall
    integer :: i
    outfall = 0
    do i = 1, weirs
      head(i) = head(i) + 0.02d0*(rain*roofs(i) + 0.1d0*outfall - overflow(i))
      outfall = 0.5d0*outfall + overflow(i)
    end do
  end subroutine
end module

program sewer_flow
  use sewer
  implicit none
  real(8) :: outfall, volume
  integer :: second, i

  head = 0.3d0
  crest = [(1 + 0.1d0*mod(i, 9), i=1, weirs)]
  roofs = [(0.5d0 + 0.02d0*mod(i, 31), i=1, weirs)]
  volume = 0
  do second = 1, rounds(90000)
    call spill()
    call route(0.2d0 + 1d-3*mod(second, 900), outfall)
    volume = volume + outfall
  end do
  print *, volume
contains
#include "rounds.inc"
end program
