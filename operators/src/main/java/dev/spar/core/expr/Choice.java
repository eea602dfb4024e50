package dev.spar.core.expr;

import dev.spar.core.error.Location;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code if} and {@code case}: the result of the first test that holds, or that equals the subject.
 */
public final class Choice extends Expr {
  public record Branch(Expr test, Expr result) {}

  private final @Nullable Expr subject;
  private final Branch[] branches;
  private final Expr otherwise;

  public Choice(Location location, @Nullable Expr subject, List<Branch> branches, Expr otherwise) {
    super(location);
    this.subject = subject;
    this.branches = branches.toArray(new Branch[0]);
    this.otherwise = otherwise;
  }

  public @Nullable Expr subject() {
    return subject;
  }

  public List<Branch> branches() {
    return List.of(branches);
  }

  public Expr otherwise() {
    return otherwise;
  }

  @Override
  public @Nullable Object eval(Context context) {
    return chosen(context).eval(context);
  }

  @Override
  public @Nullable Object evalRope(Context context) {
    return chosen(context).evalRope(context);
  }

  private Expr chosen(Context context) {
    Object value = subject == null ? null : subject.eval(context);
    for (Branch branch : branches) {
      if (subject == null
          ? branch.test.test(context)
          : Comparison.Kind.EQUAL.holds(value, branch.test.eval(context), context)) {
        return branch.result;
      }
    }
    return otherwise;
  }

  @Override
  public List<Expr> operands() {
    List<Expr> operands = new ArrayList<>();
    if (subject != null) {
      operands.add(subject);
    }
    for (Branch branch : branches) {
      operands.add(branch.test);
      operands.add(branch.result);
    }
    operands.add(otherwise);
    return operands;
  }
}
