! SPDX-License-Identifier: GPL-2.0-or-later
! Arrays whose descriptors an optimising compiler fills only in part.
module readers
  implicit none
  integer, volatile :: which = 2, sink = 0
contains
  subroutine read_slice(slice)
    integer :: slice(:, :)
    sink = slice(which, which)
  end subroutine

  subroutine read_first(slice)
    integer :: slice(:)
    sink = slice(1)
  end subroutine

  subroutine read_pointer(view)
    integer, pointer :: view(:)
    sink = view(which + 9)
  end subroutine

  subroutine soil_stack()
    integer(8), volatile :: litter(200)
    litter = 3
  end subroutine

  subroutine pass_all(grid)
    integer, target :: grid(4, 4)
    integer, pointer :: view(:)
    call read_slice(grid(1:4:2, 2:4:2))
    call read_first(grid(2, :))
    view(10:) => grid(3, :)
    call read_pointer(view)
  end subroutine
end module

program descriptors
  use readers
  implicit none
  integer :: grid(4, 4), i
  grid = reshape([(i, i = 1, 16)], [4, 4])
  call soil_stack()
  call pass_all(grid)
end program
