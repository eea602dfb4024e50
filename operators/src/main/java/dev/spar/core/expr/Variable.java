package dev.spar.core.expr;

import dev.spar.core.job.SharedVariables;
import dev.spar.core.job.SharedVariables.Box;
import dev.spar.core.value.Rope;
import org.jspecify.annotations.Nullable;

/** A name as a variable: local, else of the job, else global. Any of them may come and go. */
public final class Variable {
  /** What {@link #find} gives when there is no such variable. */
  public static final Object ABSENT = new Object();

  private static final Object STORED_NULL = new Object();

  private record GlobalLookup(long version, @Nullable Box box) {}

  private final String name;
  private final int slot;
  private GlobalLookup global = new GlobalLookup(0, null);

  public Variable(String name, int slot) {
    this.name = name;
    this.slot = slot;
  }

  public String name() {
    return name;
  }

  public int slot() {
    return slot;
  }

  public @Nullable Object find(Scope scope) {
    return Rope.plain(findRope(scope));
  }

  /** Likewise, but a local one may hold a {@link Rope}. */
  public @Nullable Object findRope(Scope scope) {
    Object local = local(scope);
    if (local != null) {
      return local == STORED_NULL ? null : local;
    }
    Box shared = shared(scope);
    return shared == null ? ABSENT : shared.value;
  }

  public boolean isLocal(Scope scope) {
    return local(scope) != null;
  }

  public boolean exists(Scope scope) {
    return findRope(scope) != ABSENT;
  }

  /** Sets the variable if there is one. */
  public boolean update(Scope scope, @Nullable Object value) {
    if (local(scope) != null) {
      scope.variables[slot] = value == null ? STORED_NULL : value;
      return true;
    }
    Box shared = shared(scope);
    if (shared != null) {
      shared.value = value;
    }
    return shared != null;
  }

  public void setLocal(Scope scope, @Nullable Object value) {
    scope.setVariable(slot, value == null ? STORED_NULL : value);
  }

  /** Removes the nearest variable of this name. */
  public void remove(Scope scope) {
    if (local(scope) != null) {
      scope.setVariable(slot, null);
    } else if (!scope.job().variables().remove(name)) {
      scope.job().namespace().variables().remove(name);
    }
  }

  private @Nullable Object local(Scope scope) {
    return slot < scope.variables.length ? scope.variables[slot] : null;
  }

  private @Nullable Box shared(Scope scope) {
    SharedVariables ofJob = scope.job().variables();
    Box box = ofJob.version() == 0 ? null : ofJob.find(name);
    if (box != null) {
      return box;
    }
    GlobalLookup known = global;
    SharedVariables globals = scope.job().namespace().variables();
    long version = globals.version();
    if (known.version != version) {
      known = new GlobalLookup(version, globals.find(name));
      global = known;
    }
    return known.box;
  }
}
