package dev.spar.rel.jdbc;

import dev.spar.core.data.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A SQL expression. As a condition it is true just where SPL's is, and else false or null.
 *
 * @param detail a column's name, a bound value, or a template with {@code {}} for each operand
 * @param type the SPL type of its values; {@code OTHER} if SQL may not compute with them
 * @param bits for integers, how many bits hold any of its values, the sign included
 * @param canonical whether values that are equal also look alike, as 1.0 and 1.00 do not
 */
record Term(
    Op op, @Nullable Object detail, List<Term> operands, Type type, int bits, boolean canonical) {
  enum Op {
    COLUMN,
    VALUE,
    TEMPLATE,
    AND,
    OR,
    EQUAL,
    NOT_EQUAL,
    LESS,
    AT_MOST,
    IS_NULL,
    IS_NOT_NULL,
    PLUS,
    MINUS,
    TIMES,
    DIVIDE,
    NEGATE,
    COALESCE
  }

  static final Term TRUE = template("(1 = 1)", Type.BOOL);
  static final Term FALSE = template("(1 = 0)", Type.BOOL);
  static final Term NULL = template("NULL", Type.NULL);

  static Term column(String name, Type type) {
    return new Term(Op.COLUMN, name, List.of(), type, Long.SIZE, true);
  }

  static Term of(Op op, Type type, Term... operands) {
    return new Term(op, null, List.of(operands), type, Long.SIZE, type != Type.DECIMAL);
  }

  static Term template(String text, Type type, Term... operands) {
    return new Term(Op.TEMPLATE, text, List.of(operands), type, Long.SIZE, type != Type.DECIMAL);
  }

  /** A value that is not null. It is cast, for databases guess the type of a bare {@code ?}. */
  static Term bound(Object value, String sqlType) {
    Type type = Type.of(value);
    Term parameter = new Term(Op.VALUE, value, List.of(), type, Long.SIZE, true);
    long word = type.isInteger() ? type.word(value) : Long.MIN_VALUE;
    int bits = Long.SIZE + 1 - Long.numberOfLeadingZeros(word < 0 ? ~word : word);
    return parameter.cast(sqlType, type).withBits(bits);
  }

  /** The value that it binds, if it is no more than that. */
  @Nullable Object value() {
    return op == Op.VALUE ? detail : isCast() ? operands.get(0).value() : null;
  }

  private boolean isCast() {
    return op == Op.TEMPLATE && String.valueOf(detail).startsWith("CAST({} AS");
  }

  Term cast(String sqlType, Type result) {
    return template("CAST({} AS " + sqlType + ")", result, this).withBits(bits);
  }

  Term withBits(int count) {
    return new Term(op, detail, operands, type, count, canonical);
  }

  Term asCanonical(boolean looksAlike) {
    return new Term(op, detail, operands, type, bits, looksAlike);
  }

  Term isNull() {
    return type == Type.NULL ? TRUE : value() != null ? FALSE : of(Op.IS_NULL, Type.BOOL, this);
  }

  Term isNotNull() {
    return type == Type.NULL ? FALSE : value() != null ? TRUE : of(Op.IS_NOT_NULL, Type.BOOL, this);
  }

  Term and(Term other) {
    return joined(Op.AND, other, TRUE, FALSE);
  }

  Term or(Term other) {
    return joined(Op.OR, other, FALSE, TRUE);
  }

  private Term joined(Op joint, Term other, Term neutral, Term decisive) {
    if (equals(neutral) || other.equals(decisive)) {
      return other;
    }
    return other.equals(neutral) || equals(decisive) ? this : of(joint, Type.BOOL, this, other);
  }

  /** How many nodes its SQL has. */
  int size() {
    return 1 + operands.stream().mapToInt(Term::size).sum();
  }
}
