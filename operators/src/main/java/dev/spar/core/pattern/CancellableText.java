package dev.spar.core.pattern;

import dev.spar.core.job.Job;

/**
 * Text for a regular expression to read, so that one that backtracks without end can be stopped.
 */
record CancellableText(String text, Job job) implements CharSequence {
  @Override
  public char charAt(int index) {
    job.checkCancelled();
    return text.charAt(index);
  }

  @Override
  public int length() {
    return text.length();
  }

  @Override
  public CharSequence subSequence(int from, int to) {
    return text.substring(from, to);
  }

  @Override
  public String toString() {
    return text;
  }
}
