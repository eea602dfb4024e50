package dev.spar.core.stream;

import dev.spar.core.expr.Context;
import dev.spar.core.source.Sink;

/** Where a {@link Tap} sends members: a script's channel, or a file. */
public sealed interface Outlet permits Channel, Outlet.Writing {
  /** The channel for one pass. */
  Channel open();

  /** A sink, which is written once the tapped stream has been read. */
  record Writing(Sink sink, Context context) implements Outlet {
    @Override
    public Channel open() {
      return Channel.into(sink, context);
    }
  }
}
