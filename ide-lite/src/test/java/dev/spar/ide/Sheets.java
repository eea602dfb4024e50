package dev.spar.ide;

import dev.spar.ide.edit.Sheet;
import dev.spar.parser.Address;
import dev.spar.parser.SplText;

/** Short ways to write sheets and addresses in tests. */
public final class Sheets {
  private Sheets() {}

  public static Sheet sheet(String text) {
    return Sheet.of(SplText.read(text));
  }

  public static String text(Sheet sheet) {
    return SplText.write(sheet.grid()).stripTrailing();
  }

  public static Address at(String cell) {
    return Address.parse(cell);
  }
}
