package dev.spar.it.differential;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the generator knows of a value, which may always be null as well. */
sealed interface Kind {
  enum Scalar implements Kind {
    /** Small integers. */
    INT,
    /** Integers of any size. */
    LONG,
    /** Small integers and quarters, whose sum is the same in any order. */
    NUMBER,
    /** Decimals, whose sum is exact. */
    MONEY,
    /** Any number. */
    REAL,
    TEXT,
    /** Dates, wall-clock times and instants. */
    DATE,
    BOOL,
    /** A value that is only shown, such as a sum whose last digits may vary. */
    OPAQUE;

    static final List<Scalar> USUAL =
        List.of(INT, INT, INT, NUMBER, NUMBER, LONG, MONEY, REAL, TEXT, TEXT, DATE, BOOL);

    /** esProc rounds a float that meets a decimal in another way. */
    static Scalar usual(Dice dice) {
      Scalar kind = dice.pick(USUAL);
      return kind == MONEY && dice.isPortable() ? NUMBER : kind;
    }

    /** Stands for it in a template, and starts the names of its fields. */
    char letter() {
      return name().charAt(0);
    }

    boolean includes(Kind other) {
      return other == this
          || (other == INT && (this == LONG || this == NUMBER))
          || (this == REAL && (other == INT || other == LONG || other == NUMBER || other == MONEY));
    }
  }

  record Row(Map<String, Kind> fields) implements Kind {
    static final Row EMPTY = new Row(Map.of());

    List<String> names() {
      return List.copyOf(fields.keySet());
    }

    Row with(String name, Kind kind) {
      Map<String, Kind> more = new LinkedHashMap<>(fields);
      more.put(name, kind);
      return new Row(more);
    }
  }

  record Many(Kind member) implements Kind {}

  /** The fields that a bare name finds in it: a group lends those of its first record. */
  default Row lent() {
    Kind lender = this instanceof Many group ? group.member() : this;
    return lender instanceof Row row ? row : Row.EMPTY;
  }

  /** This kind, after a field of that name may have changed anywhere within it. */
  default Kind forgetting(String field) {
    if (this instanceof Many many) {
      return new Many(many.member().forgetting(field));
    } else if (this instanceof Row row) {
      Map<String, Kind> fields = new LinkedHashMap<>(row.fields());
      fields.replaceAll(
          (name, kind) -> name.equals(field) ? Scalar.OPAQUE : kind.forgetting(field));
      return new Row(fields);
    }
    return this;
  }
}
