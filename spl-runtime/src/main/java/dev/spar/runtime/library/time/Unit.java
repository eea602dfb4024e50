package dev.spar.runtime.library.time;

import java.time.LocalDate;

/** The stretches into which the calendar is divided, each numbered consecutively. */
enum Unit {
  DAY,
  /** From Sunday to Saturday. */
  WEEK,
  /** Days 1 to 10, 11 to 20, or the rest of a month. */
  THIRD,
  MONTH,
  QUARTER,
  YEAR;

  /** 1970-01-01 was a Thursday. */
  private static final int DAYS_SINCE_SUNDAY = 4;

  /** The longest unit that options ask for. */
  static Unit chosen(boolean year, boolean quarter, boolean month, Unit otherwise) {
    return year ? YEAR : quarter ? QUARTER : month ? MONTH : otherwise;
  }

  /** Sunday is 0. */
  static int weekday(long epochDay) {
    return Math.floorMod(epochDay + DAYS_SINCE_SUNDAY, 7);
  }

  /** How many whole months it has; 0 for the shorter units. */
  int months() {
    return this == YEAR ? 12 : this == QUARTER ? 3 : this == MONTH ? 1 : 0;
  }

  /** The number of the unit that holds a date. */
  long numberOf(LocalDate date) {
    if (this == DAY) {
      return date.toEpochDay();
    } else if (this == WEEK) {
      return Math.floorDiv(date.toEpochDay() + DAYS_SINCE_SUNDAY, 7);
    }
    long month = date.getYear() * 12L + date.getMonthValue() - 1;
    return this == THIRD
        ? month * 3 + Math.min(2, (date.getDayOfMonth() - 1) / 10)
        : Math.floorDiv(month, months());
  }

  LocalDate firstDay(long number) {
    if (this == DAY) {
      return LocalDate.ofEpochDay(number);
    } else if (this == WEEK) {
      return LocalDate.ofEpochDay(number * 7 - DAYS_SINCE_SUNDAY);
    }
    long month = this == THIRD ? Math.floorDiv(number, 3) : number * months();
    int day = this == THIRD ? Math.floorMod(number, 3) * 10 + 1 : 1;
    return LocalDate.of((int) Math.floorDiv(month, 12), Math.floorMod(month, 12) + 1, day);
  }
}
