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
  /**
   * Each half is a string or a rope. The right one may also be a builder, which longer ropes share:
   * each has as much of it as its length calls for.
   */
  private record Halves(Object left, Object right) {}

  private static final int LEAVES_A_BUILDER = 32;

  private final int length;

  /** Its halves, and once it has been read its string. Threads that race write equal ones. */
  private Object content;

  private Rope(Object left, Object right, int length) {
    this(new Halves(left, right), length);
  }

  private Rope(Halves halves, int length) {
    this.content = halves;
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
    if (right instanceof String more && more.length() < Thresholds.ROPE_LEAF_CHARS) {
      return left instanceof Rope rope
              && rope.content instanceof Halves halves
              && rope.appends(halves, more)
          ? new Rope(halves, (int) length)
          : new Rope(left, builderOf(more), (int) length);
    } else if (right instanceof Rope rope
        && rope.content instanceof Halves halves
        && fitALeaf(left, halves.left)) {
      return new Rope(((String) left).concat((String) halves.left), halves.right, (int) length);
    }
    return new Rope(left, right, (int) length);
  }

  private static StringBuilder builderOf(String start) {
    return new StringBuilder(start);
  }

  /** False unless it ends in a builder that has room, and that no other rope has lengthened. */
  private boolean appends(Halves halves, String more) {
    if (!(halves.right instanceof StringBuilder tail)) {
      return false;
    }
    int own = length - lengthOf(halves.left);
    synchronized (tail) {
      boolean fits = tail.length() == own && own < LEAVES_A_BUILDER * Thresholds.ROPE_LEAF_CHARS;
      if (fits) {
        tail.append(more);
      }
      return fits;
    }
  }

  private Object rightOf(Halves halves) {
    if (!(halves.right instanceof StringBuilder tail)) {
      return halves.right;
    }
    synchronized (tail) {
      return tail.substring(0, length - lengthOf(halves.left));
    }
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
    for (Object next = this; next != null; next = pending.poll()) {
      Object part = next instanceof Rope rope ? rope.content : next;
      if (part instanceof Halves halves) {
        pending.push(((Rope) next).rightOf(halves));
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
