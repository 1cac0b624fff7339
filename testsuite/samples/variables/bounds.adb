-- SPDX-License-Identifier: GPL-2.0-or-later
-- Arrays that do not start at 0, a packed one, and a variant record.
procedure Bounds is
   type Row is array (5 .. 7) of Integer;
   type Bits is array (-2 .. 9) of Boolean with Pack;
   type Small is range -5 .. 100;
   type Shape (Round : Boolean := False) is record
      case Round is
         when True => Radius : Integer;
         when False => Side : Small;
      end case;
   end record;
   Sum : Integer := 0;
   procedure Work (A : Row; B : Bits; S : Shape) is
   begin
      Sum := A (5) + Boolean'Pos (B (7)) + Integer (S.Side);
   end Work;
begin
   Work ((10, 20, 30), (7 => True, others => False), (Round => False, Side => -3));
end Bounds;
