! The Fortran form of rounds() in proof.h.
integer function rounds(usual)
  integer, intent(in) :: usual
  character(32) :: text
  real :: multiple
  integer :: status
  text = '1'
  if (command_argument_count() > 0) call get_command_argument(1, text)
  read (text, *, iostat=status) multiple
  if (status /= 0) multiple = 0
  if (.not. (usual*multiple >= 1 .and. usual*multiple < 2e9)) &
    stop 'usage: PROGRAM [SIZE], where 1 is the usual size'
  rounds = int(usual*multiple)
end function
