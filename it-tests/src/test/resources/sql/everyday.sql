-- Literals, decimals and casts
select 0.06 + 0.01 = 0.07, 0.1 * 3, 0.3 / 0.1, 1 - 0.9 ==> select true, 0.3, 3, 0.1
select n from tick.csv where price::decimal(9,3) <= 0.06 + 0.44
select sym, sum(price::decimal(9,3) * 0.15), sum(case when qty > 1 then price::decimal(9,3) else 0.5 end) from tick.csv group by sym
select n, round(price::decimal(9,3), 2), round(price), round(price, 1), round(qty * 5, -1), floor(price), ceil(price), floor(qty) from tick.csv
select n, price::decimal(9,3)::int, price::decimal(9,3)::decimal(5,1), qty::text, qty::float8, qty::bigint + 1, (qty + 1)::varchar || 'x', '12.50'::decimal(5,2) from tick.csv
select n, ts::date::text, date_trunc('second', ts)::time::text, coalesce(qty, 0)::bool, case when qty > 1 then 1 else 0 end::text, abs(qty)::text, t.qty::text from tick.csv t
select sum(qty)::text, count(*) filter (where qty > 1)::text, max(n)::double from tick.csv
select n, row_number() over (order by n)::text from tick.csv
select try_cast(sym as date), try_cast('2024-03-05' as date)::text, try_cast(sym as int), try_cast(price + 0.1 as int), try_cast(price * 1e30 as int) from tick.csv
select n from tick.csv where price::decimal(9,3) in (0.5, 19.99, 1, 2, 4, 5, 6, 7.125, 8, 9, 100.1) and price::decimal(9,3) not in (0.5, 3)
select a.n, b.n from (select n, price::decimal(9,3) p from tick.csv) a join tick.csv b on a.p = b.price where a.n < 4
select qty::bigint, price::decimal(9,3) * 2.5, count(*) from tick.csv group by qty::bigint, price::decimal(9,3) * 2.5 order by qty::bigint, 2
select coalesce(nullif(price::decimal(9,3), 0.5), 0.25), greatest(price::decimal(9,3), 1.5), price::decimal(9,3) % 0.5, -price::decimal(9,3) from tick.csv
select last.a, list.b from (values (1)) as last(a), (values (2)) list(b)
-- Microseconds and instants
select timestamp '2024-02-29 13:05:09.000001', '2024-02-29T13:05:09.000001'::timestamp, timestamp '2024-02-29', (time '10:11:12.000013')::text
select timestamptz '2024-02-29 13:05:09.000001+05:30', timestamp with time zone '2024-07-01 00:00:00', '2024-07-01 00:00:00Z'::timestamptz
select n from tick.csv where ts > timestamp '2024-03-30 00:00:00.000001' and moment < '2024-03-31T12:00:00Z'
select n, ts + interval '1' second, ts - interval '90 minutes', ts + interval 1 day, ts + interval '3 microseconds', ts + interval '0.000002' second, ts - interval '1 month' from tick.csv ==> select n, ts + interval '1' second, ts - interval '90 minutes', ts + interval 1 day, ts + interval '3 microseconds', ts + interval '2 microseconds', ts - interval '1 month' from tick.csv
select n, moment + interval '1 day', moment + interval '23 hours' from tick.csv where n < 12
select n, moment - interval '1' month, moment + qty * interval '1' hour from tick.csv where n < 12
select n, ts + interval '2 weeks', ts + interval '1 day 02:00:00' from tick.csv where n < 12
select n, extract(hour from moment), extract(microsecond from ts), extract(millisecond from ts), floor(extract(epoch from moment)), epoch(ts), moment::date::text from tick.csv
select n, moment at time zone 'Asia/Tokyo', ts at time zone 'America/New_York', t.ts at time zone 'UTC' at time zone 'Asia/Kolkata', timezone('UTC', moment), ts::timestamptz from tick.csv t
select n, extract(epoch from moment - lag(moment) over (order by n)), ts - lag(ts) over (order by n) > interval '1 hour' from tick.csv
select n, (ts - timestamp '2024-03-29 00:00:00')::text from tick.csv where extract(microsecond from ts) = 0
select now() > timestamptz '2020-01-01', now() = current_timestamp, current_date = today(), now()::date = current_date
select min(moment), max(ts), count(distinct moment) from (select ts, moment from tick.csv except all select ts, moment from tick.csv where qty > 2)
select n from tick.csv where ts in (select ts from quote.csv) and ts between timestamp '2024-03-30' and timestamp '2024-04-02 00:00:00.5'
select * from (values (timestamp '2024-01-01 00:00:00.000001'), (null), ('2024-01-02'::timestamp)) v(t)
select n, ts::timestamp(0) <= ts + interval '1' second, case when qty > 1 then ts else date '2020-01-01' end, moment > ts, greatest(ts, timestamp '2024-03-31') from tick.csv
-- Dates
select n, ts + '90 minutes'::interval, ts + interval '1 month 2 days', ts - interval '1 year 1 day 3 hours', dayname(ts), monthname(ts) from tick.csv where n < 9
select id, day - date '2020-01-01', (day + 45)::text, (day - 1)::text, (1 + day)::text, day + interval '90' minute from emp.csv
select day - date '2020-01-01', count(*) from emp.csv group by day - date '2020-01-01'
select n, date_trunc('hour', ts), date_trunc('day', moment), date_trunc('week', ts), date_trunc('quarter', ts), date_trunc('month', moment), date_trunc('second', ts) from tick.csv
select date_trunc('year', day)::date::text, count(*) from emp.csv group by 1
select id, extract(dow from day), extract(isodow from day), extract(doy from day), extract(week from day), extract(isoyear from day), quarter(day), date_part('year', day), extract(decade from day), extract(century from day), last_day(day)::text from emp.csv
select n, date_diff('day', timestamp '2024-03-29 23:30:00', ts), datediff('hour', timestamp '2024-03-29 23:30:00', ts), date_diff('month', date '2023-12-31', ts) from tick.csv
select n, timestampdiff(hour, timestamp '2024-03-29 23:30:00', ts), timestampdiff(microsecond, timestamp '2024-03-29 00:00:00', ts), timestampdiff(month, timestamp '2024-01-31 12:00:00', ts), timestampadd(minute, qty, ts) from tick.csv ==> select n, date_sub('hour', timestamp '2024-03-29 23:30:00', ts), date_sub('microsecond', timestamp '2024-03-29 00:00:00', ts), date_sub('month', timestamp '2024-01-31 12:00:00', ts), ts + qty * interval 1 minute from tick.csv
select n, strftime(ts, '%Y-%m-%d %H:%M:%S.%f'), strftime(moment, '%a %-d %b %y, %I %p %z'), strftime(ts, '%G-W%V-%u %j %w %A %B %%') from tick.csv
select n, strptime(strftime(ts, '%d/%m/%Y %H%M%S'), '%d/%m/%Y %H%M%S'), strptime('5 Mar 69 1:02 pm', '%d %b %y %I:%M %p'), try_strptime(sym, '%Y'), try_strptime('2024-02-30', '%Y-%m-%d'), strptime('2024-03', '%Y-%m') from tick.csv
select strptime('2024-03-05 10:00:00+0530', '%Y-%m-%d %H:%M:%S%z'), to_timestamp(1700000000.5), make_date(2024, 2, 29)::text
select n, to_char(ts, 'YYYY-MM-DD"T"HH24:MI:SS.US'), to_char(ts, 'Dy FMDD FMMonth'), to_char(ts, 'MON IW'), to_timestamp(to_char(ts, 'YYYYMMDDHH24'), 'YYYYMMDDHH24'), to_date('5.3.2024', 'DD.MM.YYYY')::text from tick.csv ==> select n, strftime(ts, '%Y-%m-%dT%H:%M:%S.%f'), strftime(ts, '%a %-d %B'), upper(strftime(ts, '%b %V')), date_trunc('hour', ts), '2024-03-05' from tick.csv
-- JDBC's escapes, and a file's name before a column
select "emp.csv"."id", {fn UCASE(name)}, {fn CONVERT(id, SQL_VARCHAR)} from "emp.csv" where day >= {d '2020-01-15'} and name not like '!%' {escape '!'} ==> select id, upper(name), id::text from emp.csv where day >= '2020-01-15'
select {ts '2024-03-01 10:00:00.000001'}, {fn TIMESTAMPDIFF(SQL_TSI_DAY, {d '2024-03-01'}, {d '2024-03-05'})}, {fn DAYOFWEEK({d '2024-03-03'})} ==> select timestamp '2024-03-01 10:00:00.000001', 4, 1
-- Codes as keys
select e.id, c.code from emp.csv e join (values ('1'), ('02'), ('A3'), ('4')) c(code) on e.id = c.code ==> values (1, '1'), (4, '4')
select name from emp.csv join (values ('1'), ('02'), ('A3')) c(id) using (id) ==> values ('Ada')
select id from emp.csv where id in (select code from (values ('1'), ('02'), ('A3')) c(code)) or id = '04' ==> values (1), (4)
select id from dept.csv d left join (values ('1'), ('A3')) c(floor) using (floor) join emp.csv using (dept) where c.floor is not null ==> select id from emp.csv where dept in (select dept from dept.csv where floor = 1)
-- Shorthands
select distinct on (t.sym) t.sym, q.bid from tick.csv t join quote.csv q on t.sym = q.sym order by t.sym, t.n desc, q.bid
select sym, (select max(n) from tick.csv) m, sum(qty) from tick.csv group by all
select sym, sum(qty) + 1, rank() over (order by sum(qty), sym) from tick.csv group by all ==> select sym, sum(qty) + 1, rank() over (order by sum(qty), sym) from tick.csv group by sym
select count(*) from (select * exclude (n, ts, moment) from tick.csv union select * exclude (n, ts, moment) from tick.csv)
select t.n, q.bid, d.floor from tick.csv t asof left join quote.csv q on t.sym = q.sym and t.ts - interval '1 hour' >= q.ts left join dept.csv d on d.floor = t.qty
select sym, qty > 1 as many, count(*), sum(price), 7 from tick.csv group by all
select count_if(qty > 1), percentile_cont(0.5) within group (order by price), 'x' from tick.csv group by all
select sym, qty from tick.csv group by all order by all desc
select * exclude (ts, moment) from tick.csv
select t.* exclude (moment, sym), q.* exclude ts from tick.csv t join quote.csv q on t.ts = q.ts
select distinct on (sym) sym, n, price from tick.csv order by sym, price desc, n
select distinct on (1, big) sym, qty > 1 as big, n from tick.csv order by 1, big, ts desc, n limit 5
with t as (select * from tick.csv) select distinct on (sym) * from t order by sym, n desc
select distinct on (sym) sym, qty, sum(n) from tick.csv group by all order by sym, sum(n) desc, qty
select distinct max(n) over (partition by sym) c, sym from tick.csv order by 1 desc, sym
select * from (select sym, qty, n from tick.csv) t pivot (sum(n) for sym in ('A' as a, 'B' as b))
select * from quote.csv pivot (max(bid) for sym in ('A' as a, 'B' as b))
select dept, k, v from dept.csv d unpivot (v for k in (floor, budget))
-- As-of joins
select t.n, q.bid from tick.csv t asof join quote.csv q on t.sym = q.sym and t.ts >= q.ts
select t.n, q.bid, q.ts from tick.csv t asof left join quote.csv q on t.ts > q.ts and q.sym = t.sym
select t.n, q.bid from tick.csv t asof left join quote.csv q on t.sym = q.sym and q.ts >= t.ts where t.qty > 1
select t.n, q.bid from tick.csv t asof left join quote.csv q on t.n * 10 < q.bid where q.bid is null or q.bid > 100
select count(*) from emp.csv where id in (select t.n from tick.csv t asof join quote.csv q on t.sym = q.sym and t.ts >= q.ts)
-- Series and unnest
select * from generate_series(1, 10, 3)
select sum(i), count(*) from generate_series(10, 1, -2) as t(i)
select count(*) from generate_series(3, 1)
select d::date::text, count(t.n) from generate_series(date '2024-03-28', date '2024-04-03', interval '1 day') g(d) left join tick.csv t on t.ts::date = d group by 1
select * from generate_series(timestamp '2024-01-31', timestamp '2024-05-01', interval '1 month')
select e.id, i from emp.csv e, generate_series(1, e.id % 3) s(i)
select id, tag from post.json, unnest(tags) as u(tag)
select p.id, tag, i from post.json p cross join unnest(p.tags) with ordinality as u(tag, i) where tag <> 'a'
select id, tag from post.json p left join lateral unnest(p.tags) as u(tag) on true
select id, unnest(tags) as tag from post.json
select tag, count(*) from (select unnest(tags) as tag from post.json) group by all
select l['sku']::text, sum(l['n']::int) from post.json, unnest(lines) u(l) group by 1
select id, upper(tag), cardinality(tags) from post.json, unnest(tags) u(tag) ==> select id, upper(tag), len(tags) from post.json, unnest(tags) u(tag)
select id, x from post.json p, lateral (select tag || '!' as x from unnest(p.tags) u(tag) where tag > 'a') s
select unnest(array[1, 2, 3]), unnest(array['a', 'b'])
select id from post.json p where exists (select 1 from unnest(p.tags) u(tag) where tag = 'a')
select id, (select count(*) from unnest(p.tags) u(tag)) from post.json p
select id, (select sum(l['n']::int) from unnest(p.lines) u(l)) from post.json p where 'a' in (select tag from unnest(p.tags) u(tag))
-- Nested values as keys
select id, (select count(*) from emp.csv e where e.id <= p.lines[1]['n']::int) from post.json p
select count(*) from (select lines from post.json union select lines from post.json)
select count(*) from (select lines[1] from post.json except select lines[1] from post.json where id > 5)
select l['sku']::text, n from (select l, count(*) n from (select unnest(lines) l from post.json union all select lines[1] from post.json) group by rollup (l))
-- Grouping sets and set operations
select sym, qty, grouping(sym, qty), count(*), count(distinct price), sum(price), median(price), max(sym) from tick.csv group by cube (sym, qty)
select sym, count(*), grouping(sym) from tick.csv where n > 999 group by rollup (sym)
select count(*), sum(qty) from tick.csv where n > 999 group by grouping sets ((), (sym), ())
select sym, count(*) from tick.csv group by grouping sets ((sym), (sym), ())
select sym, grouping(sym) from tick.csv group by sym
select sym, qty from tick.csv intersect all select sym, qty from tick.csv where n > 8
select sym, qty from tick.csv except all select sym, qty from tick.csv where n > 20 except all select sym, 1 from quote.csv
select sym from tick.csv intersect select sym from quote.csv intersect select 'A'
select qty from tick.csv except select id from emp.csv
select 2.00::decimal(5,2) intersect select 2::decimal(9,1)
-- Aggregates
select sym, sum(distinct qty), avg(distinct price), count(distinct qty), var_pop(distinct qty), sum(distinct qty) filter (where n > 25) from tick.csv group by sym
select sym, count(distinct qty, price), count(qty, ts) from tick.csv group by sym ==> select sym, count(distinct (qty, price)) filter (where qty is not null), count(*) filter (where qty is not null and ts is not null) from tick.csv group by sym
select sym, percentile_cont(0.3) within group (order by price), percentile_disc(0.3) within group (order by qty desc), quantile_cont(qty, 0.95), quantile_disc(ts, 0.5), median(qty), count_if(qty > 1) from tick.csv group by sym
select sym, corr(qty, price), covar_pop(qty, price), covar_samp(qty, price), regr_count(qty, price), regr_sxx(qty, price), regr_slope(qty, price), regr_intercept(qty, price), regr_r2(qty, price) from tick.csv group by sym
select sym, string_agg(n::text, '-' order by price desc, n), string_agg(distinct qty::text, ',' order by qty::text), array_agg(qty order by n desc)[1], list(n order by n)[2], median(n) from tick.csv group by sym
select sym, arg_max(qty, n), min_by(price, n), bit_and(n), bit_or(qty), bit_xor(n), bool_or(qty > 5), arg_min(n, n) filter (where price > 10) from tick.csv group by sym
select mode() within group (order by sym), mode(sym) from tick.csv
select string_agg(sym, ','), array_agg(n)[1], corr(n, qty), sum(distinct n), quantile_cont(n, 0.5), bit_or(n) from tick.csv where n > 999
select sym, first(qty), last(qty), first(n) filter (where qty > 4), last(n) filter (where qty > 4) from tick.csv group by sym order by sym nulls first
select json_arrayagg(qty), json_objectagg(n::text: sym) from tick.csv where n < 4 ==> select to_json(list(qty) filter (where qty is not null))::text, json_group_object(n, sym)::text from tick.csv where n < 4
-- Windows
select n, sum(qty) filter (where qty > 1) over (order by n), count(*) filter (where sym = 'A') over (partition by qty), median(price) filter (where n > 9) over (), first(sym) over (order by n rows 2 preceding) from tick.csv
select n, median(price) over (partition by sym), median(qty) over (order by n), quantile_cont(price, 0.25) over (order by n rows between 3 preceding and 1 following), quantile_disc(qty, 0.9) over (order by n rows between 2 following and 4 following) from tick.csv
select n, count_if(qty > 1) over (partition by sym order by n), string_agg(sym, '') over (order by n rows 2 preceding), bit_or(n) over (partition by sym), arg_max(n, n) over (partition by sym) from tick.csv ==> select n, count(*) filter (where qty > 1) over (partition by sym order by n), string_agg(sym, '') over (order by n rows 2 preceding), bit_or(n) over (partition by sym), arg_max(n, n) over (partition by sym) from tick.csv
select n, corr(n, price) over (partition by sym), covar_pop(n, price) over (partition by sym), stddev(price) over (partition by sym), avg(qty) over (order by n rows 1 preceding), count(distinct qty) over (order by n rows between 3 preceding and 1 preceding) from tick.csv
select n, count(*) over (order by ts range between interval '6 hours' preceding and current row), sum(qty) over (order by moment range interval '1' day preceding) from tick.csv
-- Text
select trim('  ' || name || ' '), ltrim(' ' || name || ' '), rtrim(' ' || name || ' '), trim(both 'Aam' from name), trim(leading 'B' from dept) from emp.csv
select name, levenshtein(name, 'Cara'), jaro_winkler_similarity(name, 'Adam'), regexp_replace(name, '[aeiou]', '_', 'gi'), regexp_replace(name || name, '[aeiou]', '_', 'i') from emp.csv where id < 7
select dept, upper(dept), substring(dept from 2 for 2), substr(dept, 4), left(dept, 2), right(dept, 9), replace(dept, 'a', 'aa'), position('a' in dept), strpos(dept, 'l'), starts_with(dept, 'L'), ends_with(dept, 's'), length(dept), dept || '!', concat(dept, id) from emp.csv
-- Inputs that ascend by their keys, which are merged where they count as large
select a.n, b.n, b.sym from (select * from tick.csv order by qty) a join (select * from tick.csv order by qty) b on a.qty = b.qty
select a.n, b.bid from (select * from tick.csv order by sym, ts) a left join (select * from quote.csv order by sym, ts) b on a.sym = b.sym and a.ts = b.ts
