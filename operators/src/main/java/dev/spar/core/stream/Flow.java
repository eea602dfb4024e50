package dev.spar.core.stream;

import dev.spar.core.error.Location;
import dev.spar.core.expr.Context;
import dev.spar.core.step.Step;
import dev.spar.core.value.Opaque;
import org.jspecify.annotations.Nullable;

/** A cursor or a channel, as the receiver of a step. Each method gives the call's result. */
public interface Flow extends Opaque {
  /** A delayed function, such as {@code select}. */
  Object attach(Step step, Location location);

  /** A function that takes all the members and gives a result, such as {@code groups}. */
  @Nullable Object consume(Step step, Location location, Context context);

  /** A function that takes all the members and gives a new cursor, such as {@code sortx}. */
  Object rearrange(Step step, Location location, Context context);
}
