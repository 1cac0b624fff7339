! SPDX-License-Identifier: GPL-2.0-or-later
! The matrix's Fortran program.
module physics
  implicit none
  integer, volatile :: calls_advance = 0, calls_facts = 0, steps = 17, which = 2
  integer, volatile :: grid(-1:1, 2:5) = 0
contains
  subroutine probed_advance(count, weight, total)
    integer, value :: count
    real(8), intent(in) :: weight
    integer(8), intent(inout) :: total
    integer :: i
    calls_advance = calls_advance + 1
    do i = 1, count
      total = total + i * int(weight)
      steps = steps + 1
    end do
  end subroutine

  integer function probed_facts(slice)
    integer :: slice(:, :)
    calls_facts = calls_facts + 1
    probed_facts = slice(which, which) + steps
  end function
end module

program fortran_main
  use physics
  implicit none
  integer(8), volatile :: start = -5
  integer(8) :: total
  integer :: row, column, outcome
  total = start
  do column = 2, 5
    grid(:, column) = [(10 * column + row, row = -1, 1)]
  end do
  call probed_advance(2, 2.5d0, total)
  call probed_advance(3, -4d0, total)
  start = total
  outcome = probed_facts(grid(-1:1:2, 3:5:2))
  print '(a, i0)', 'fact result ', outcome, 'fact steps ', steps, 'fact grid ', grid(0, 4)
  print '(a, i0)', 'fact slice ', grid(1, 5), 'calls advance ', calls_advance, 'calls facts ', calls_facts
end program
