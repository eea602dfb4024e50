package dev.spar.core.expr;

import dev.spar.core.error.Location;
import java.util.List;

/** {@code &&} or {@code ||} over any number of terms, evaluated only as far as needed. */
public final class Logic extends Expr {
  private final boolean conjunction;
  private final Expr[] terms;

  private Logic(Location location, boolean conjunction, List<Expr> terms) {
    super(location);
    this.conjunction = conjunction;
    this.terms = terms.toArray(new Expr[0]);
  }

  public static Logic all(Location location, List<Expr> terms) {
    return new Logic(location, true, terms);
  }

  public static Logic any(Location location, List<Expr> terms) {
    return new Logic(location, false, terms);
  }

  public boolean isConjunction() {
    return conjunction;
  }

  @Override
  public Object eval(Context context) {
    return test(context);
  }

  @Override
  public boolean test(Context context) {
    for (Expr term : terms) {
      if (term.test(context) != conjunction) {
        return !conjunction;
      }
    }
    return conjunction;
  }

  @Override
  public List<Expr> operands() {
    return List.of(terms);
  }
}
