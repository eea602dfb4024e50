package dev.spar.runtime.bind;

import dev.spar.core.error.Location;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Variable;
import dev.spar.parser.Address;
import dev.spar.parser.Grid;
import dev.spar.runtime.catalog.Catalog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the binder asks of the script around the cell that it binds. */
public interface Surroundings {
  Catalog catalog();

  Grid grid();

  Variable variable(String name);

  /** A number for the pair of this cell and a name. */
  int useOf(String name);

  /** A cell, or with a null address the cell being bound. */
  Expr cell(Location location, @Nullable Address address);

  /** {@code #A1}. */
  Expr round(Location location, Address loop);

  /** {@code ?2}, or with -1 a bare {@code ?}. */
  Expr argument(Location location, int number);

  /** {@code ??}. */
  Expr codeBlock(Location location);

  /** {@code func(target,...)}; a null argument was left out. */
  Expr subroutineCall(
      Location location, String target, String options, List<@Nullable Expr> arguments);

  /** A call of a name that is no built-in function. */
  Expr namedCall(Location location, String name, String options, List<@Nullable Expr> arguments);
}
