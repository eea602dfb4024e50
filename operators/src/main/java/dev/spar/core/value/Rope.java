package dev.spar.core.value;

import dev.spar.core.error.SplException;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A long text whose pieces have not been copied together, so that joining in a loop takes linear
 * time. It is no value: only cells, local variables and {@code ~~} hold one, and reading them gives
 * its {@link #plain} string.
 */
public final class Rope {
  /** Each half is a string or a rope. */
  private record Halves(Object left, Object right) {}

  private final int length;

  /** Its halves, and once it has been read its string. Threads that race write equal ones. */
  private Object content;

  private Rope(Object left, Object right, int length) {
    this.content = new Halves(left, right);
    this.length = length;
  }

  /** For a rope its string, and any other value as it is. */
  public static @Nullable Object plain(@Nullable Object value) {
    return value instanceof Rope rope ? rope.toString() : value;
  }

  /** Whether it is a rope, or a string that is better joined as one. */
  public static boolean isLong(@Nullable Object value) {
    return value instanceof Rope
        || (value instanceof String text && text.length() >= Thresholds.ROPE_CHARS);
  }

  public static boolean isTextOrNull(@Nullable Object value) {
    return value == null || value instanceof String || value instanceof Rope;
  }

  /** The texts of two values end to end, as a rope or a string. A null adds nothing. */
  public static Object join(@Nullable Object first, @Nullable Object second) {
    Object left = piece(first);
    Object right = piece(second);
    if (lengthOf(left) == 0 || lengthOf(right) == 0) {
      return lengthOf(left) == 0 ? right : left;
    }
    long length = (long) lengthOf(left) + lengthOf(right);
    if (length > Integer.MAX_VALUE - 8) {
      throw SplException.outOfMemory();
    }
    if (left instanceof Rope rope
        && rope.content instanceof Halves halves
        && fitALeaf(halves.right, right)) {
      return new Rope(halves.left, ((String) halves.right).concat((String) right), (int) length);
    } else if (right instanceof Rope rope
        && rope.content instanceof Halves halves
        && fitALeaf(left, halves.left)) {
      return new Rope(((String) left).concat((String) halves.left), halves.right, (int) length);
    }
    return new Rope(left, right, (int) length);
  }

  private static Object piece(@Nullable Object value) {
    if (value instanceof Rope rope) {
      return rope.content instanceof String read ? read : rope;
    }
    return value == null ? "" : Texts.of(value);
  }

  private static int lengthOf(Object piece) {
    return piece instanceof Rope rope ? rope.length : ((String) piece).length();
  }

  private static boolean fitALeaf(Object left, Object right) {
    return left instanceof String a
        && right instanceof String b
        && a.length() + b.length() <= Thresholds.ROPE_LEAF_CHARS;
  }

  /** It is never 0. */
  public int length() {
    return length;
  }

  @Override
  public String toString() {
    if (content instanceof String read) {
      return read;
    }
    List<String> leaves = new ArrayList<>();
    Deque<Object> pending = new ArrayDeque<>(); // It may be deeper than the stack.
    for (Object next = content; next != null; next = pending.poll()) {
      Object part = next instanceof Rope rope ? rope.content : next;
      if (part instanceof Halves halves) {
        pending.push(halves.right);
        pending.push(halves.left);
      } else {
        leaves.add((String) part);
      }
    }
    String text = String.join("", leaves);
    content = text;
    return text;
  }
}
