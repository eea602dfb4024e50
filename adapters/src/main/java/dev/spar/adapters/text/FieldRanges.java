package dev.spar.adapters.text;

import dev.spar.core.value.Spaces;

/** The fields of one column of a morsel, as ranges of its bytes. */
final class FieldRanges {
  final byte[] bytes;
  final int count;
  private final long origin;
  private final int[] spans;
  private final int first;
  private final int stride;

  FieldRanges(byte[] bytes, long origin, int[] spans, int first, int stride, int count) {
    this.bytes = bytes;
    this.origin = origin;
    this.spans = spans;
    this.first = first;
    this.stride = stride;
    this.count = count;
  }

  /**
   * Negative for a field with the {@link RecordSplitter#LITERAL} mark. The length then comes out
   * negative too, so the fast loops decline it without another test.
   */
  int markedStart(int row) {
    return spans[first + row * stride];
  }

  int start(int row) {
    return markedStart(row) & ~RecordSplitter.LITERAL;
  }

  int end(int row) {
    return spans[first + row * stride + 1];
  }

  /** Its position in the whole text. */
  long position(int row) {
    return origin + start(row);
  }

  void trim(int row) {
    int at = first + row * stride;
    for (int space = 1; space > 0; spans[at] += space) {
      space = Spaces.atStart(bytes, spans[at], spans[at + 1]);
    }
    for (int space = 1; space > 0; spans[at + 1] -= space) {
      space = Spaces.atEnd(bytes, spans[at], spans[at + 1]);
    }
  }
}
