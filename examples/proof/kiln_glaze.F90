! Finding: scalar_code.
! The tiles in a kiln warm by radiation, and their glaze flows only above its melting point. The
! arithmetic under that test might trap, so the loop stays scalar. The cure uses max instead.
module kiln
  implicit none
  integer, parameter :: tiles = 1400
  real, parameter :: melting = 0.9
  real :: face(tiles), core(tiles), shade(tiles), gloss(tiles)
contains
  subroutine fire(flame)
    real, intent(in) :: flame
    real :: flow
    integer :: i
    do i = 1, tiles ! cause
      flow = 0.05*(face(i) - core(i)) ! cause
      face(i) = face(i) + shade(i)*(flame**4 - face(i)**4) - flow ! cause
      core(i) = core(i) + 0.3*flow ! cause
#ifdef CURED
      gloss(i) = gloss(i) + 1e-2*max(face(i) - melting, 0.0)*(core(i) - gloss(i))
#else
      if (face(i) > melting) then ! cause
        gloss(i) = gloss(i) + 1e-2*(face(i) - melting)*(core(i) - gloss(i)) ! cause
      end if
#endif
    end do
  end subroutine
end module

program kiln_glaze
  use kiln
  implicit none
  real(8) :: finish
  integer :: second, i

  face = 0.3
  core = 0.3
  gloss = 0
  shade = [(0.01 + 1e-5*i, i=1, tiles)]
  finish = 0
  do second = 1, rounds(550000)
    call fire(0.8 + 1e-4*mod(second, 5000))
    finish = finish + sum(gloss(1::2))
  end do
  print *, finish
contains
#include "rounds.inc"
end program
