package dev.spar.adapters.text;

/** The fields of one column of a morsel, as ranges of its bytes. */
final class Cells {
  final byte[] bytes;
  final int count;
  private final long origin;
  private final int[] spans;
  private final int first;
  private final int stride;

  Cells(byte[] bytes, long origin, int[] spans, int first, int stride, int count) {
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
    while (spans[at] < spans[at + 1] && isSpace(bytes[spans[at]])) {
      spans[at]++;
    }
    while (spans[at] < spans[at + 1] && isSpace(bytes[spans[at + 1] - 1])) {
      spans[at + 1]--;
    }
  }

  static boolean isSpace(byte character) {
    return (character & 0xFF) <= ' ';
  }
}
