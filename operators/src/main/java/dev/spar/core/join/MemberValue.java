package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.MemberExpr;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code ~.v()}, on which a join matches when it is given no keys. */
public final class MemberValue extends Expr {
  private MemberValue() {
    super(Location.of("~.v()"));
  }

  /** The same for each operand, as plain fields where that matches the same members. */
  public static List<List<MemberExpr>> ofEach(List<Seq> operands, Context caller) {
    List<List<MemberExpr>> keys = new ArrayList<>();
    for (Seq members : operands) {
      keys.add(hasPlainKey(members) ? keyOf(members, caller) : List.of(of(members, caller)));
    }
    boolean alike = keys.stream().allMatch(key -> key.size() == keys.get(0).size());
    return alike ? keys : operands.stream().map(each -> List.of(of(each, caller))).toList();
  }

  /** As one expression. */
  public static MemberExpr of(Seq members, Context caller) {
    MemberExpr member = MemberExpr.member(caller);
    return members.column().mayHold(Type.RECORD) ? member.with(new MemberValue()) : member;
  }

  private static boolean hasPlainKey(Seq members) {
    Store store = members.column().store();
    return store != null && store.shape().hasKey() && !hasReferenceInKey(members);
  }

  /** The key's fields, or {@code ~} for members that are not records. */
  static List<MemberExpr> keyOf(Seq members, Context caller) {
    Shape shape = members.shape();
    if (shape == null) {
      return List.of(MemberExpr.member(caller));
    }
    if (!shape.hasKey()) {
      throw SplException.badArgument("the table that is looked up has no key")
          .hint("Name the field to match, as in D:id, or set a key with keys().");
    }
    List<MemberExpr> fields = new ArrayList<>(shape.key().length);
    for (int field : shape.key()) {
      fields.add(MemberExpr.field(shape.name(field), caller));
    }
    return fields;
  }

  static boolean hasReferenceInKey(Seq members) {
    Shape shape = members.shape();
    Store store = members.column().store();
    for (int field : shape == null ? new int[0] : shape.key()) {
      Column values = store != null ? store.column(field) : Columns.field(members.column(), field);
      if (values.mayHold(Type.RECORD)) {
        return true;
      }
    }
    return false;
  }

  /** The values, with each record replaced by its key. */
  static Column keysForRecords(Column values) {
    Store store = values.store();
    if (store != null && store.shape().key().length == 1) {
      Column keys = Columns.field(values, store.shape().key()[0]);
      if (!keys.mayHold(Type.RECORD)) {
        return keys;
      }
    }
    if (!values.mayHold(Type.RECORD)) {
      return values;
    }
    ColumnBuilder keys = new ColumnBuilder(values.size());
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      if (value instanceof Rec record && !record.shape().hasKey()) {
        throw SplException.badArgument("a record that is referred to has no key")
            .hint("Set one on its table with keys().");
      }
      keys.add(value instanceof Rec record ? record.key() : value);
    }
    return keys.build();
  }

  @Override
  public @Nullable Object eval(Context context) {
    Object member = context.members().get(context.index());
    return member instanceof Rec record ? record.keyOrValues() : member;
  }

  @Override
  protected Traits ownTraits() {
    return Traits.of(Traits.Flag.MEMBER, Traits.Flag.NUMBERED_FIELD);
  }
}
