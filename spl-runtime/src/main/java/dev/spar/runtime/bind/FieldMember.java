package dev.spar.runtime.bind;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Assignable;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Field;
import dev.spar.core.expr.Index;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code r.F(i)}. Without such a field, it was more likely meant as a function. */
public final class FieldMember extends Expr implements Assignable {
  private final Index member;
  private final Supplier<SplException> unknownFunction;

  FieldMember(
      Location location,
      Expr receiver,
      String field,
      Expr position,
      Supplier<SplException> unknownFunction) {
    super(location);
    this.member = new Index(location, new Dot(location, receiver, Field.named(field)), position);
    this.unknownFunction = unknownFunction;
  }

  /** The error that it is, if there is no such field. */
  public SplException asFunction() {
    return unknownFunction.get();
  }

  @Override
  public @Nullable Object eval(Context context) {
    try {
      return member.eval(context);
    } catch (SplException e) {
      throw e.code() == ErrorCode.UNKNOWN_FIELD && e.location().equals(location())
          ? asFunction()
          : e;
    }
  }

  @Override
  public void assign(Context context, @Nullable Object value) {
    member.assign(context, value);
  }

  @Override
  public List<Expr> operands() {
    return List.of(member);
  }
}
