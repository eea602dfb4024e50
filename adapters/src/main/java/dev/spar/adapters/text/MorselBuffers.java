package dev.spar.adapters.text;

/**
 * The large arrays that a thread uses again for every morsel. They carry no meaning between uses.
 */
final class MorselBuffers {
  private static final int LARGEST_KEPT_BYTES = 2 << 20;
  private static final ThreadLocal<MorselBuffers> OF_THREAD =
      ThreadLocal.withInitial(MorselBuffers::new);

  byte[] text = {};
  int[] marks = {};
  int[] spans = {};
  private long[] words = {};

  private MorselBuffers() {}

  static MorselBuffers ofThisThread() {
    return OF_THREAD.get();
  }

  /** Room for values that nobody will read. */
  long[] words(int count) {
    if (words.length < count) {
      words = new long[count + count / 8];
    }
    return words;
  }

  /** Keeps arrays for the next morsel, unless an unusual one made them huge. */
  void keep(byte[] usedText, int[] usedSpans) {
    text = usedText.length <= LARGEST_KEPT_BYTES ? usedText : text;
    spans = 2L * usedSpans.length <= LARGEST_KEPT_BYTES ? usedSpans : spans;
  }
}
