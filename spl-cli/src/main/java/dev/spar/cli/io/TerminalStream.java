package dev.spar.cli.io;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Passes UTF-8 to a terminal, spelling out the control characters that would command it. */
final class TerminalStream extends OutputStream {
  /** In UTF-8, the controls from U+0080 to U+009F are this byte and then their own code. */
  private static final int HIGH_CONTROL_LEAD = 0xC2;

  private final OutputStream terminal;
  private final Progress progress;
  private boolean afterLead;

  TerminalStream(OutputStream terminal, Progress progress) {
    this.terminal = terminal;
    this.progress = progress;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int from, int length) throws IOException {
    ByteArrayOutputStream safe = new ByteArrayOutputStream(length);
    for (int at = from; at < from + length; at++) {
      int next = bytes[at] & 0xFF;
      boolean isLayout =
          next == '\n'
              || next == '\t'
              || (next == '\r' && at + 1 < from + length && bytes[at + 1] == '\n');
      if (afterLead ? next < 0xA0 : (next < ' ' && !isLayout) || next == 0x7F) {
        safe.writeBytes(CellText.escape(next).getBytes(StandardCharsets.UTF_8));
      } else if (next != HIGH_CONTROL_LEAD) {
        if (afterLead) {
          safe.write(HIGH_CONTROL_LEAD);
        }
        safe.write(next);
      }
      afterLead = next == HIGH_CONTROL_LEAD;
    }
    if (length > 0) {
      progress.giveWay(bytes[from + length - 1] == '\n');
      safe.writeTo(terminal);
      terminal.flush();
    }
  }
}
