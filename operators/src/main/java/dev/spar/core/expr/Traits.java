package dev.spar.core.expr;

import java.util.HashSet;
import java.util.Set;

/**
 * What an optimisation may ask about an expression.
 *
 * @param flags the {@link Flag}s that hold, as bits
 * @param behind how many earlier members of its loop it may read, or {@link #UNBOUNDED}
 * @param ahead likewise for later members
 * @param names every name that it mentions, as a variable or a field, at any depth
 */
public record Traits(int flags, int behind, int ahead, Set<String> names) {
  public static final int UNBOUNDED = Integer.MAX_VALUE;
  public static final Traits NONE = new Traits(0, 0, 0, Set.of());

  public enum Flag {
    /** It assigns, reads a cursor, draws a random number or does I/O. */
    EFFECT(true),
    /** It runs code that cannot be seen from here: eval, a subroutine, a script. */
    OPAQUE(true),
    /** It may put a record where the script can find it later. */
    CAPTURES(true),
    /** It reads a field by number, so every field matters. */
    NUMBERED_FIELD(true),
    /** It names a loop other than its own, as {@code get(1)} and {@code A.#} do. */
    OUTER_LOOP(true),
    /** It takes a neighbouring member whole, and not just a field of it. */
    NEIGHBOUR_MEMBER(true),
    /** It reads {@code ~} or a numbered field of its own loop. */
    MEMBER(false),
    /** It reads {@code #}. */
    POSITION(false),
    /** It carries state from member to member, as {@code cum} and {@code ~~} do. */
    STATE(false);

    private final boolean escapesLoops;

    Flag(boolean escapesLoops) {
      this.escapesLoops = escapesLoops;
    }
  }

  public static Traits of(Flag... flags) {
    int bits = 0;
    for (Flag flag : flags) {
      bits |= 1 << flag.ordinal();
    }
    return new Traits(bits, 0, 0, Set.of());
  }

  public static Traits naming(String name) {
    return new Traits(0, 0, 0, Set.of(name));
  }

  public static Traits reaching(int behind, int ahead) {
    return new Traits(0, behind, ahead, Set.of());
  }

  /** Of code that may do anything. */
  public static Traits opaque() {
    return of(Flag.EFFECT, Flag.OPAQUE, Flag.CAPTURES);
  }

  public boolean has(Flag flag) {
    return (flags & 1 << flag.ordinal()) != 0;
  }

  Traits without(Flag flag) {
    return new Traits(flags & ~(1 << flag.ordinal()), behind, ahead, names);
  }

  public boolean isPure() {
    return !has(Flag.EFFECT);
  }

  public boolean readsNeighbours() {
    return behind > 0 || ahead > 0;
  }

  /** Whether its value for a member depends on where that member stands among the others. */
  public boolean isPositional() {
    return readsNeighbours() || has(Flag.POSITION) || has(Flag.STATE) || has(Flag.OUTER_LOOP);
  }

  /** Whether the members must be visited one after another. */
  public boolean isSequential() {
    return has(Flag.EFFECT) || has(Flag.STATE);
  }

  public Traits and(Traits other) {
    Set<String> all = names.containsAll(other.names) ? names : other.names;
    if (!all.containsAll(names)) {
      all = new HashSet<>(names);
      all.addAll(other.names);
    }
    return new Traits(
        flags | other.flags, Math.max(behind, other.behind), Math.max(ahead, other.ahead), all);
  }

  /**
   * As seen from outside the loop that it runs in.
   *
   * @param mayReachOut whether its {@code F[-1]} might turn out to be a field of the outer loop
   */
  public Traits outsideItsLoop(boolean mayReachOut) {
    int kept = 0;
    for (Flag flag : Flag.values()) {
      kept |= flag.escapesLoops && has(flag) ? 1 << flag.ordinal() : 0;
    }
    boolean reaches = mayReachOut || has(Flag.OUTER_LOOP);
    return new Traits(kept, reaches ? behind : 0, reaches ? ahead : 0, names);
  }
}
