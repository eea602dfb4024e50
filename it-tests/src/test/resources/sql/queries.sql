-- One query a line. Each must give what DuckDB gives, in the same order if it ends with an order by.

-- Nulls and conditions
select * from emp.csv
select id, pay + bonus, pay - bonus, pay * bonus, -bonus, bonus - id * boss from emp.csv
select id from emp.csv where pay <> 65
select id from emp.csv where not (pay > 65)
select id from emp.csv where pay < 70 or bonus <= 5
select id from emp.csv where not (pay >= 70 and bonus > 5)
select id from emp.csv where not (pay >= 70 or bonus > 5)
select id from emp.csv where boss = bonus or boss >= bonus
select id from emp.csv where pay = pay
select id from emp.csv where pay = null
select id, pay > 65, pay > 65 and active, pay > 65 or active, not active from emp.csv
select id, (pay > 65) is true, (pay > 65) is not false, active is not true, active is false from emp.csv
select id from emp.csv where active
select id from emp.csv where not active
select id from emp.csv where boss is distinct from bonus
select id from emp.csv where pay is not distinct from bonus
select id from emp.csv where dept in ('HR', 'Sales', null)
select id from emp.csv where dept not in ('HR', 'Sales')
select id from emp.csv where dept not in ('HR', null)
select id, bonus in (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11) from emp.csv
select id from emp.csv where bonus not in (1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 13)
select id from emp.csv where name in ('A', 'Ada', 'Bram', 'C', 'D', 'Eve', 'F', 'Gül', 'H', '李明')
select id from emp.csv where pay not between 60 and 70.5
select id from emp.csv where bonus > 6.5 or bonus = 0.0 or bonus in (5.5, -3)
select id from emp.csv where pay is null or pay > 100
select id, case when pay > 70 then 'high' when pay > 60 then 'mid' end from emp.csv
select id, case dept when 'Lab' then 1 when 'HR' then 2.5 else bonus end from emp.csv
select id, coalesce(pay, bonus, -1), nullif(bonus, 7), ifnull(dept, 'none') from emp.csv

-- Numbers, text and dates
select id / 2, 7 / 2, bonus / id, bonus % 4, mod(id, 3), pay / 2 from emp.csv
select id, case when bonus <> 0 then id % bonus end from emp.csv
select id * 1000000 * 1000000, 2147483647 + id from emp.csv
select abs(bonus), round(pay), round(pay, 1), floor(pay), ceil(pay), sqrt(id), power(id, 2), sign(bonus) from emp.csv
select cast(id as varchar), cast(id as double), cast('12' as integer) + id, cast(pay as decimal(6, 1)) from emp.csv
select cast(pay + 0.1 as integer), cast(bonus / 3 as bigint), try_cast(name as integer) from emp.csv
select greatest(pay, bonus), least(id, boss) from emp.csv
select upper(name), lower(dept), length(name), name || '-' || dept, concat(name, '/', dept) from emp.csv
select substring(name from 2 for 2), substr(name, 2), trim(both 'A' from name), replace(name, 'a', 'o'), left(name, 2), position('a' in name) from emp.csv
select id from emp.csv where name like '%a%' or name like '_v_'
select id from emp.csv where name not like 'A%' and name ilike '%E%'
select id, dept like 'S%s', dept not like '%a%', name like left(name, 1) || '_%', dept like dept from emp.csv
select 'a' || chr(10) like 'a_', '😀' like '_', 'É' ilike 'é', 'a\b' like 'a\%', 'abc' like 'a.c'
select 'a%b' like 'a!%b' escape '!', 'axb' like 'a!%b' escape '!', 'a!b' like 'a!!b' escape '!'
select id, regexp_extract(name || 'x', '[a-z]+'), regexp_replace(name, '^(.)(.)', '\2\1') from emp.csv
select id from emp.csv where name = '李明' or name > 'G'
select 'it''s', '', 'a;b', '-- no comment', '{x}', '?'
select year(day), month(day), day(day), extract(quarter from day) from emp.csv
select id from emp.csv where day >= '2021-03-01' and day < date '2024-01-01'
select id from emp.csv where day between '2020-01-01' and '2021-12-31' or day in ('2024-02-29', '2018-11-20')
select sid, hour("at"), minute("at"), cast("at" as date), year("at") from sale.csv
select sid from sale.csv where "at" > date '2024-01-02' and "at" <= timestamp '2024-03-15 23:59:59'
select cast(day + interval '1' month as date), cast(day - interval '3' day as date) from emp.csv

-- Grouping
select count(*), count(pay), count(active), sum(bonus), avg(bonus), min(name), max(day), min(pay) from emp.csv
select dept, count(*), sum(pay), avg(pay), min(bonus), max(bonus) from emp.csv group by dept
select dept, active, count(*) from emp.csv group by 1, 2
select count(distinct pay), count(distinct active), count(distinct dept) from emp.csv
select dept, sum(distinct pay), avg(distinct bonus), count(*) from emp.csv group by dept
select dept, count(*) filter (where pay > 65), sum(bonus) filter (where active), count(active) filter (where id > 2) from emp.csv group by dept
select dept, sum(pay) as pay from emp.csv group by dept having sum(pay) > 150 and count(*) > 1
select year(day) as day, count(*) from emp.csv group by year(day)
select year(day) as y, count(*) as n from emp.csv group by y having n > 1
select id % 2 as id, count(*) from emp.csv group by id
select stddev_samp(pay), stddev_pop(pay), var_samp(bonus), var_pop(bonus) from emp.csv
select dept, stddev_samp(pay), var_pop(pay) from emp.csv group by dept
select dept, bool_and(active), bool_or(active) from emp.csv group by dept
select dept, string_agg(name, ',' order by id) from emp.csv group by dept
select dept, active, sum(bonus), avg(id), grouping(dept) from emp.csv group by rollup (dept, active)
select dept, active, count(*) from emp.csv group by grouping sets ((dept), (active), ())
select dept, median(pay), median(id) from emp.csv group by dept
select distinct dept, pay from emp.csv
select sum(case when active then 1 else 0 end) * 100 / count(*) from emp.csv
select arg_max(name, id), arg_min(name, pay) from emp.csv where id < 8

-- Empty inputs
select * from emp.csv where id > 100
select count(*), sum(pay), avg(id), min(name), count(distinct dept) from emp.csv where id > 100
select dept, count(*) from emp.csv where id > 100 group by dept
select count(*), max(note) from none.csv
select e.id, n.note from emp.csv e left join none.csv n on e.name = n.note
select e.id, n.note from none.csv n right join emp.csv e on e.name = n.note
select id from emp.csv where name not in (select note from none.csv)
select id, row_number() over (order by id) from emp.csv where id > 100
select count(*) from emp.csv where 1 = 0
select id from emp.csv limit 0

-- Order and limits
select id from emp.csv order by pay, id desc
select id from emp.csv order by pay desc, id
select id from emp.csv order by pay nulls last, bonus desc nulls first, id
select id, pay * 2 as twice from emp.csv order by twice desc, 1 limit 4
select id from emp.csv order by name limit 3 offset 2
select id from emp.csv order by id offset 7 rows fetch first 2 rows only
select id from emp.csv limit 3 offset 8
select dept from emp.csv group by dept order by sum(bonus) desc, dept
select id from (select id, pay from emp.csv order by pay desc, id limit 4) t where id > 2

-- Joins
select e.id, d.floor from emp.csv e join dept.csv d on e.dept = d.dept
select e.id, d.floor from emp.csv e left join dept.csv d on e.dept = d.dept
select e.id, d.floor from emp.csv e right join dept.csv d on e.dept = d.dept
select e.id, d.floor from emp.csv e full join dept.csv d on e.dept = d.dept
select e.id, s.sid from emp.csv e full join sale.csv s on e.id = s.id and s.amount > e.pay
select e.id, s.sid from emp.csv e left join sale.csv s on e.id = s.id and e.active and s.amount > 50
select e.id from emp.csv e left join sale.csv s on e.id = s.id where s.sid is null
select e.id, d.floor from emp.csv e join dept.csv d on e.dept is not distinct from d.dept
select a.id, b.id from emp.csv a join emp.csv b on a.pay = b.pay and a.dept = b.dept and a.id < b.id
select a.id, b.id from emp.csv a left join emp.csv b on a.pay < b.pay - 40
select a.id, b.id from emp.csv a join emp.csv b on a.boss = b.id or a.bonus = b.id
select a.id, b.id from emp.csv a join emp.csv b on a.pay = b.id + 60
select count(*) from emp.csv cross join dept.csv, sale.csv
select * from emp.csv join dept.csv using (dept) where id = 1 and floor = 2
select dept, id, floor from emp.csv full join dept.csv using (dept)
select id, sid from emp.csv natural join sale.csv
select s.sid, e.name, d.floor, b.name from dept.csv d, sale.csv s, emp.csv b, emp.csv e where s.id = e.id and e.dept = d.dept and e.boss = b.id
select d.floor, sum(s.amount) from sale.csv s join emp.csv e on s.id = e.id join dept.csv d on d.dept = e.dept group by d.floor
select s.sid, d.floor from sale.csv s left join (emp.csv e join dept.csv d on d.dept = e.dept) on s.id = e.id
select e.id, t.one from emp.csv e left join (select id, 1 as one from sale.csv) t on e.id = t.id

-- Subqueries
select id from emp.csv where id in (select id from sale.csv)
select id from emp.csv where id not in (select id from sale.csv)
select id from emp.csv where boss not in (select id from sale.csv where id is not null)
select id, boss in (select id from sale.csv) from emp.csv
select id from emp.csv e where exists (select 1 from sale.csv s where s.id = e.id and s.amount > 30)
select id from emp.csv e where not exists (select * from sale.csv s where s.id = e.id)
select id from emp.csv e where exists (select 1 from emp.csv o where o.dept = e.dept and o.pay > e.pay)
select id from emp.csv e where not exists (select 1 from emp.csv o where o.pay > e.pay)
select id from emp.csv e where active or exists (select 1 from sale.csv s where s.id = e.id)
select id from emp.csv where pay > (select avg(pay) from emp.csv)
select id from emp.csv e where pay >= (select max(pay) from emp.csv o where o.dept = e.dept)
select id, (select count(*) from sale.csv s where s.id = e.id) from emp.csv e
select id from emp.csv e where (select count(*) from sale.csv s where s.id = e.id) = 0
select id, (select count(*) from emp.csv o where o.pay > e.pay) from emp.csv e
select id, (select coalesce(sum(amount), 0) + 1 from sale.csv s where s.id = e.id) from emp.csv e
select id, (select floor from dept.csv d where d.dept = e.dept) from emp.csv e
select id, (select amount from sale.csv s where s.id = e.id order by sid desc limit 1) from emp.csv e
select id, (select name from emp.csv where id = 99) from emp.csv
select id from emp.csv where pay > all (select amount from sale.csv where amount < 60)
select id from emp.csv where pay < any (select amount from sale.csv)
select id from emp.csv e where bonus in (select o.bonus from emp.csv o where o.dept = e.dept and o.id <> e.id)
select id from emp.csv e where bonus not in (select o.bonus from emp.csv o where o.dept = e.dept and o.id <> e.id)
select id from emp.csv where (dept, pay) in (select dept, max(pay) from emp.csv group by dept)
select dept from dept.csv d where exists (select 1 from emp.csv e where e.dept = d.dept and exists (select 1 from sale.csv s where s.id = e.id and s.amount < d.budget))
select id, (select count(*) from emp.csv o where o.boss = e.boss or e.boss is null) from emp.csv e
select dept, count(*) from emp.csv group by dept having count(*) > (select count(*) from dept.csv where floor = 2)
select e.id, t.half from emp.csv e, lateral (select s.sid / 2 + e.id as half from sale.csv s where s.id = e.id order by sid limit 2) t
select id, bonus not in (select max(sid) from sale.csv s where s.sid = e.id) from emp.csv e
select id from emp.csv e where not exists (select 1 from dept.csv d where d.budget = e.boss) or pay <= all (select floor from dept.csv d where d.floor <> e.boss or d.budget >= e.id)
select id, (select coalesce(sum(floor), 0) from dept.csv d where floor < coalesce(e.bonus, 2) and not exists (select 1 from emp.csv o where o.pay < e.id or o.bonus = d.floor)) from emp.csv e
select floor from dept.csv d where not exists (select 1 from dept.csv group by budget having count(*) > 5) or exists (select 1 from emp.csv e where e.pay = d.floor and exists (select 1 from sale.csv s where s.sid <> e.boss))
select id, bonus <> any (select sid from sale.csv s where s.id = e.id), pay >= all (select amount from sale.csv s where s.id = e.id) from emp.csv e
select dept, count(*) from emp.csv e group by dept having count(*) > (select max(floor) from dept.csv d where d.dept = e.dept)
select dept, sum(pay), (select max(budget) from dept.csv d where d.dept = e.dept) from emp.csv e group by dept
select id from emp.csv e order by (select count(*) from sale.csv s where s.id = e.id) desc, id
select sum((select count(*) from sale.csv s where s.id = e.id)) from emp.csv e
select id, (select count(*) from (select sid from sale.csv s where s.id = e.id union select floor from dept.csv d where d.dept = e.dept) t) from emp.csv e
select id, (select max(n) from (select row_number() over (order by sid) as n from sale.csv s where s.id = e.id) t) from emp.csv e
select id, (select count(d.floor) from emp.csv o left join dept.csv d on d.dept = o.dept and d.floor > 1 where o.boss = e.id) from emp.csv e
select id, (select count(*) from (select sid from sale.csv where id = e.id) s full join (select floor from dept.csv where dept = e.dept) d on sid = floor) from emp.csv e
select id, (select sid from sale.csv s where s.id = e.id order by amount desc, sid limit 1 offset 1) from emp.csv e
select n, (select count(*) from sale.csv s where s.id = t.n) from (select boss + 1 as n, name from emp.csv where id > 2) t
select e.id, s.sid from emp.csv e join sale.csv s on s.id = e.id and s.amount > (select avg(amount) - 100 from sale.csv)
select e.id, s.sid from emp.csv e join sale.csv s on s.id = e.id where s.amount = (select max(amount) from sale.csv o where o.id = s.id and o.amount > e.bonus)
select e.id, t.sid from emp.csv e left join lateral (select sid from sale.csv s where s.id = e.id) t on true
select e.id, t.n from dept.csv d join emp.csv e on d.dept = e.dept, lateral (select count(*) as n from sale.csv s where s.id = e.id and s.sid > d.floor) t
select id, case when exists (select 1 from sale.csv s where s.id = e.id) then (select min(sid) from sale.csv s where s.id = e.id) else -1 end from emp.csv e
with t as (select id, boss from emp.csv) select id from t a where exists (select 1 from t b where b.boss = a.id)

-- Common tables and set operations
with t as (select dept, sum(pay) as total from emp.csv group by dept) select a.dept, b.dept from t a join t b on a.total > b.total
with a (k) as (select id from emp.csv), b as (select k * 2 as k from a) select k from b where k in (select k from a)
with recursive n (i) as (select 1 union all select i + 1 from n where i < 5) select i, i / 2 from n
with recursive chain as (select id, 0 as depth from emp.csv where boss is null union all select e.id, c.depth + 1 from emp.csv e join chain c on e.boss = c.id) select * from chain
with recursive n (i) as (select 1 union select mod(i * 2, 7) from n) select i from n
select a, c from emp.csv t (a, b, c, d, e, f, g, h) where d > 65
select dept from emp.csv union select dept from dept.csv
select dept, pay from emp.csv union all select dept, floor from dept.csv
select dept from emp.csv intersect select dept from dept.csv
select dept from dept.csv except select dept from emp.csv
select id from sale.csv except all select id from emp.csv
select id from sale.csv intersect all select boss from emp.csv
select id from emp.csv union select sid + 5 from sale.csv order by 1 desc limit 3
select * from (values (1, 'a'), (2, 'bcd'), (null, null)) as t (n, s)

-- Windows
select id, row_number() over (order by pay desc, id), rank() over (order by pay), dense_rank() over (order by pay desc) from emp.csv
select id, rank() over (partition by dept order by pay nulls last), rank() over (order by pay desc nulls first) from emp.csv
select id, percent_rank() over (order by pay), cume_dist() over (partition by dept order by pay), ntile(4) over (order by id) from emp.csv
select id, sum(pay) over (), sum(bonus) over (partition by dept), avg(bonus) over (partition by dept), count(*) over (partition by active) from emp.csv
select id, sum(bonus) over (order by pay), count(bonus) over (order by pay) from emp.csv
select id, sum(bonus) over (order by id rows between 2 preceding and current row), avg(id) over (order by id rows 1 preceding) from emp.csv
select id, min(pay) over w, max(name) over w, count(pay) over w from emp.csv window w as (order by id rows between 1 preceding and 2 following)
select id, sum(id) over (partition by dept order by id rows between 1 following and unbounded following), sum(id) over (order by id rows between 3 preceding and 2 preceding) from emp.csv
select id, sum(id) over (order by pay range between current row and unbounded following) from emp.csv
select id, lag(pay) over (order by id), lead(name, 2) over (order by id), lag(bonus, 1, -1) over (partition by dept order by id) from emp.csv
select id, first_value(pay) over (partition by dept order by id), last_value(pay) over (partition by dept order by id), nth_value(id, 2) over (order by id) from emp.csv
select id, sum(bonus) over (order by id range between 2 preceding and 1 following), avg(id) over (order by id range 1 preceding) from emp.csv
select id, count(*) over (order by pay range between 10 preceding and 10 following) from emp.csv
select id, count(*) over (order by day range between interval '90' day preceding and current row) from emp.csv
select id, count(distinct pay) over (partition by dept) from emp.csv
select dept, sum(pay), sum(pay) / sum(sum(pay)) over () from emp.csv group by dept
select id from (select id, row_number() over (partition by dept order by pay desc, id) as n from emp.csv) t where n = 1 and id > 3
select id from emp.csv qualify rank() over (partition by dept order by pay desc) = 1
select id, stddev_samp(id) over (partition by dept) from emp.csv
select id, sum(distinct pay) over (order by id), count(distinct dept) over () from emp.csv
select id, lag(pay) ignore nulls over (order by id), lead(bonus, 2) ignore nulls over (order by id), last_value(pay) ignore nulls over (order by id) from emp.csv
select id, sum(id) over (order by pay desc range between 5.5 preceding and 17 following) from emp.csv
select id, max(id) over (order by day desc range between interval '1' year preceding and interval '2' month following) from emp.csv
select id, arg_max(name, id) over (partition by dept), bool_or(active) over (partition by dept) from emp.csv where name is not null
select cast(1.7 as integer), cast(-1.7 as bigint), cast(2.25 as decimal(4, 2)) * 2
select rank() over (order by e.name) from emp.csv e join (select distinct abs(a.pay) as c1, abs(a.pay) as c2 from emp.csv a join dept.csv d on d.floor = case when a.id < a.id then a.id end) q on q.c1 >= 19.99 order by 1 limit 1
select q5.c1 from (select q2.c2 as c1 from (select a1.id as c1, nullif(a1.name || a1.name, 'e') as c2 from emp.csv a1 where (a1.name = a1.name) is not false qualify rank() over (partition by a1.name order by a1.id) = 1) q2 where exists (select 1 from dept.csv a3 where a3.floor >= 2) and q2.c2 >= q2.c2 intersect all select a4.name || a4.name from emp.csv a4 qualify count(a4.id) over (partition by a4.id) = 1) q5 where q5.c1 > all (select upper(a6.dept) from dept.csv a6 where floor = 2) group by q5.c1
